import { Alert } from '@patternfly/react-core';
import type { RightsVerdict } from '../../review/rights/verdict.ts';

export function VerdictAlert({ verdict: { clusterAdmin, summary } }: { verdict: RightsVerdict }) {
  return (
    <Alert
      isInline
      isPlain
      component="p"
      className="oh-wrap"
      variant={clusterAdmin ? 'warning' : 'info'}
      title={summary}
    />
  );
}
