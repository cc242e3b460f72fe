import { isHarmCode } from '../../doctor/causes/plans/waitingPlan.ts';
import { nameOf } from '../../kube/objects.ts';
import type { Snapshot } from '../../kube/snapshot.ts';
import { approvalObjection, isWaiting } from '../../olm/classic/plans.ts';
import { StatusAlert } from '../components/StatusAlert.tsx';
import { Findings } from '../doctor/Findings.tsx';
import type { DiagnosedOperator } from '../doctor/useDiagnosis.ts';
import { PlanApproval } from '../plans/PlanApproval.tsx';

export interface OperatorProps {
  operator: DiagnosedOperator;
  snapshot: Snapshot;
}

export function StatusSummary({ operator: { plan, name, health, findings }, snapshot }: OperatorProps) {
  const asksApproval = plan && isWaiting(plan) && !approvalObjection(snapshot, plan);
  // The review below says the same about that plan.
  const shown = findings.filter(
    ({ code, subject }) => !(asksApproval && isHarmCode(code) && subject.name === nameOf(plan)),
  );
  return (
    <>
      <StatusAlert status={health} />
      <Findings findings={shown} said={health.message} />
      {asksApproval && <PlanApproval key={plan.metadata.uid} plan={plan} asker={name} />}
    </>
  );
}
