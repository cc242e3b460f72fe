import { isHarmCode } from '../../doctor/causes/waitingPlan.ts';
import type { Diagnosed } from '../../doctor/verdict.ts';
import { nameOf } from '../../kube/objects.ts';
import type { Snapshot } from '../../kube/snapshot.ts';
import { approvalObjection, isWaiting } from '../../olm/plans.ts';
import { StatusAlert } from '../components/StatusAlert.tsx';
import { Findings } from '../doctor/Findings.tsx';
import { PlanApproval } from '../plans/PlanApproval.tsx';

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
