import type { InstallRequest } from '../../actions/install/request.ts';
import type { InstallChoices } from '../../engine/request.ts';
import type { Snapshot } from '../../kube/snapshot.ts';

export interface FieldProps {
  request: InstallRequest;
  snapshot: Snapshot;
  onChange: (changes: InstallChoices) => void;
}
