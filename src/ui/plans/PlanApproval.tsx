import { Button } from '@patternfly/react-core';
import { useQuery } from '@tanstack/react-query';
import { proposeApprovalOf } from '../../actions/proposeApproval.ts';
import { nameOf, namespaceOf } from '../../kube/objects.ts';
import { InstallPlans, Subscriptions } from '../../olm/kinds.ts';
import { subscriptionsQuery } from '../../olm/operators.ts';
import { holds } from '../../olm/plans.ts';
import type { InstallPlan } from '../../olm/types.ts';
import { t } from '../../text/translate.ts';
import { useConcerns } from '../actions/Concerns.tsx';
import { UninstallDialog } from '../actions/UninstallDialog.tsx';
import { useAction } from '../actions/useAction.ts';
import { useAccess } from '../cluster/useAccess.ts';
import { useSnapshot } from '../cluster/useSnapshot.ts';
import { useDialog } from '../components/DialogLayer.tsx';
import { Loading } from '../components/PageStates.tsx';
import { useHost } from '../host.ts';
import { ReviewDetails } from './ReviewDetails.tsx';

/** What a waiting plan would do, and the button that approves that very revision of it. */
export function PlanApproval({ plan, asker }: { plan: InstallPlan; asker?: string }) {
  const { client } = useHost();
  const namespace = namespaceOf(plan);
  const allowed = useAccess({ verb: 'patch', kind: InstallPlans, namespace });
  const { data, error } = useQuery({
    queryKey: ['review', plan.metadata.uid, plan.metadata.resourceVersion, asker],
    queryFn: () => proposeApprovalOf(client, namespace, nameOf(plan), asker),
    structuralSharing: false,
    gcTime: 0,
  });
  const { cleared, alerts } = useConcerns(data?.concerns ?? []);
  const { state, start } = useAction();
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
  if (!data) return error ? <p role="alert">{error.message}</p> : <Loading />;
  // The page that follows shows readiness by itself.
  const steps = data.plan.steps.filter(({ name }) => name !== 'readiness');
  return (
    <section className="oh-stack" aria-label={t('Plan review')}>
      {alerts}
      {allowed === false && (
        <p>
          {t('Approving needs the permission to patch installplans in {{namespace}}, which you lack.', {
            namespace,
          })}
        </p>
      )}
      {state?.error && <p role="alert">{state.error}</p>}
      <div className="oh-buttons">
        <Button
          isDisabled={!allowed || !cleared || (state && state.phase !== 'failed')}
          onClick={() => start({ steps })}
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
      {data.review && <ReviewDetails review={data.review} />}
    </section>
  );
}
