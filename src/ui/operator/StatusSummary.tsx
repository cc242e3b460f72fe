import { Alert } from '@patternfly/react-core';
import { isHarmCode } from '../../doctor/causes/waitingPlan';
import type { Diagnosed } from '../../doctor/verdict';
import { nameOf } from '../../kube/objects';
import type { Snapshot } from '../../kube/snapshot';
import { approvalObjection, isWaiting } from '../../olm/plans';
import { LOOKS } from '../components/StateLabel';
import { Findings } from '../doctor/Findings';
import { PlanApproval } from '../plans/PlanApproval';

export interface OperatorProps {
  operator: Diagnosed;
  snapshot: Snapshot;
}

export function StatusSummary({ operator: { plan, name, status, findings }, snapshot }: OperatorProps) {
  const asksApproval = plan && isWaiting(plan) && !approvalObjection(snapshot, plan);
  // The review below says the same about that plan.
  const shown = findings.filter(
    ({ code, subject }) => !(asksApproval && isHarmCode(code) && subject.name === nameOf(plan)),
  );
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
      <Findings findings={shown} said={status.message} />
      {asksApproval && <PlanApproval key={plan.metadata.uid} plan={plan} asker={name} />}
    </>
  );
}
