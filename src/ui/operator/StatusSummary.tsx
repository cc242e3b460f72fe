import { isHarmCode } from '../../doctor/causes/waitingPlan';
import type { Diagnosed } from '../../doctor/verdict';
import { nameOf } from '../../kube/objects';
import type { Snapshot } from '../../kube/snapshot';
import { approvalObjection, isWaiting } from '../../olm/plans';
import { StatusAlert } from '../components/StatusAlert';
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
  return (
    <>
      <StatusAlert status={status} />
      <Findings findings={shown} said={status.message} />
      {asksApproval && <PlanApproval key={plan.metadata.uid} plan={plan} asker={name} />}
    </>
  );
}
