import type { Seen } from '../../engine/plan.ts';
import { holdsData, isConfiguration, isGenerated, isLabelledAsBundled } from '../../engine/worth.ts';
import { Crds, Namespaces, Secrets } from '../../kube/kinds.ts';
import type { KubeObject } from '../../kube/objects.ts';

// An empty volume in place of a full one would pass for the data.
const VOLUMES = /^(PersistentVolume|VolumeSnapshot)/;

/** Whether nothing but a backup could bring it back. Namespaces and CRDs are saved in any case. */
export function belongsInBackup(seen: Seen): boolean {
  const { kind } = seen.kind;
  if (isLabelledAsBundled(seen)) return false;
  if (isConfiguration(seen)) return !isGenerated(seen);
  return holdsData(seen) && !VOLUMES.test(kind) && ![Namespaces.kind, Crds.kind].includes(kind);
}

/** Controllers keep locks in ConfigMaps, so only a Secret counts by its resourceVersion. */
export const revisionOf = ({ kind, metadata }: KubeObject): string =>
  [metadata.uid, kind === Secrets.kind ? metadata.resourceVersion : metadata.generation].join();
