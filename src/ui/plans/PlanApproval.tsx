import { Button } from '@patternfly/react-core';
import { nameOf, namespaceOf } from '../../kube/objects.ts';
import { subscriptionsQuery } from '../../olm/classic/operators.ts';
import { holds } from '../../olm/classic/plans.ts';
import { intentsQuery, unfinishedIn } from '../../olm/intents.ts';
import { InstallPlans, Subscriptions } from '../../olm/kinds.ts';
import type { InstallPlan } from '../../olm/types.ts';
import { t } from '../../text/translate.ts';
import { useConcerns } from '../actions/Concerns.tsx';
import { ChangedAlert, Stopped } from '../actions/Steps.tsx';
import { UninstallDialog } from '../actions/UninstallDialog.tsx';
import { useAction } from '../actions/useAction.ts';
import { useProposal } from '../actions/useProposal.ts';
import { useAccess } from '../cluster/useAccess.ts';
import { useSnapshot } from '../cluster/useSnapshot.ts';
import { useDialog } from '../components/DialogLayer.tsx';
import { Loading } from '../components/PageStates.tsx';
import { ReviewDetails } from './ReviewDetails.tsx';

/** What a waiting plan would do, and the button that approves that very revision of it. */
export function PlanApproval({ plan, asker }: { plan: InstallPlan; asker?: string }) {
  const namespace = namespaceOf(plan);
  const allowed = useAccess({ verb: 'patch', kind: InstallPlans, namespace });
  // An action that begins or ends on an operator here changes what approving means.
  const intents = unfinishedIn(useSnapshot([intentsQuery(namespace)]).snapshot).map(
    ({ packageName, holder }) => [packageName, holder.id],
  );
  const request = { action: 'approve', namespace, name: asker, plan: nameOf(plan) } as const;
  const proposed = useProposal(request, [plan.metadata.uid, plan.metadata.resourceVersion, intents]);
  const { proposal, hasChanged, state, start } = useAction(proposed.proposal);
  const { cleared, alerts } = useConcerns(proposal?.concerns ?? []);
  const stopped = state?.ending?.state === 'done' ? undefined : state?.ending;
  const showDialog = useDialog();
  // An upgrade is denied by leaving it to wait.
  const unwanted = useSnapshot([subscriptionsQuery(namespace)])
    .snapshot.list(Subscriptions)
    .find(
      ({ metadata, status }) =>
        metadata.name === (asker ?? metadata.name) &&
        holds(plan, status?.currentCSV) &&
        !status?.installedCSV,
    );
  if (proposed.error) return <p role="alert">{proposed.error.message}</p>;
  if (!proposal) return <Loading />;
  return (
    <section className="oh-stack" aria-label={t('Plan review')}>
      {hasChanged && <ChangedAlert />}
      {alerts}
      {allowed === false && (
        <p>
          {t('Approving needs the permission to patch installplans in {{namespace}}, which you lack.', {
            namespace,
          })}
        </p>
      )}
      {stopped && <Stopped ending={stopped} />}
      <div className="oh-buttons">
        <Button
          isDisabled={!allowed || !cleared || !proposed.isCurrent || (state && !stopped)}
          onClick={() => start({ skipReadiness: true })}
        >
          {t('Approve')}
        </Button>
        {unwanted && (
          <Button
            variant="secondary"
            onClick={() =>
              showDialog((close) => (
                <UninstallDialog namespace={namespace} name={nameOf(unwanted)} onClose={close} />
              ))
            }
          >
            {t('Deny, and remove the Subscription')}
          </Button>
        )}
      </div>
      {proposal.review && <ReviewDetails review={proposal.review} />}
    </section>
  );
}
