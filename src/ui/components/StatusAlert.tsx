import { Alert } from '@patternfly/react-core';
import { stateName, type Verdict } from '../../model/state.ts';
import { LOOKS } from './StateLabel.tsx';

export function StatusAlert({ status }: { status: Verdict }) {
  const looks = LOOKS[status.state];
  return (
    <Alert
      role="status"
      isInline
      component="h2"
      variant={looks.status ?? 'custom'}
      variantLabel=""
      customIcon={looks.icon}
      title={stateName(status.state)}
    >
      <p className="oh-wrap">{status.message}</p>
    </Alert>
  );
}
