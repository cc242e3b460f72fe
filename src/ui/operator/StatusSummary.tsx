import { Alert } from '@patternfly/react-core';
import type { Snapshot } from '../../kube/snapshot';
import type { Operator } from '../../olm/operators';
import { approvalObjection, isWaiting } from '../../olm/plans';
import type { OperatorStatus } from '../../olm/status/operatorStatus';
import { LOOKS } from '../components/StateLabel';
import { PlanApproval } from '../plans/PlanApproval';

export interface OperatorProps {
  operator: Operator;
  status: OperatorStatus;
  snapshot: Snapshot;
}

export function StatusSummary({ operator: { plan, name }, status, snapshot }: OperatorProps) {
  const looks = LOOKS[status.state];
  return (
    <>
      <Alert
        role="status"
        isInline
        component="h2"
        variant={looks.status ?? 'custom'}
        variantLabel=""
        customIcon={looks.icon}
        title={looks.text()}
      >
        <p className="oh-wrap">{status.message}</p>
      </Alert>
      {plan && isWaiting(plan) && !approvalObjection(snapshot, plan) && (
        <PlanApproval key={plan.metadata.uid} plan={plan} asker={name} />
      )}
    </>
  );
}
