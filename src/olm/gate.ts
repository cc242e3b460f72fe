import type { Approval, Subscription } from './types.ts';

/** On a Subscription that is Manual only until its plan has been checked. It holds the approval to set then. */
export const GATE = 'operator-hub/approval-after-gate';

/** A `startingCSV` that no catalog has, which keeps OLM from planning for a moment. */
export const HELD_CSV = 'held-by-operator-hub';

export const GENERATED_BY = 'olm.generated-by';

export const approvalOf = ({ spec }: Subscription): Approval => spec.installPlanApproval ?? 'Automatic';

export function gatedApproval({ metadata }: Subscription): Approval | undefined {
  const approval = metadata.annotations?.[GATE];
  return approval === 'Automatic' || approval === 'Manual' ? approval : undefined;
}

export const chosenApproval = (subscription: Subscription): Approval =>
  gatedApproval(subscription) ?? approvalOf(subscription);
