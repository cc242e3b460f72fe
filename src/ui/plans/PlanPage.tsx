import { Alert, PageSection } from '@patternfly/react-core';
import { lazy, Suspense } from 'react';
import { useParams } from 'react-router';
import { hasObjects } from '../../kube/collection.ts';
import { approvalObjection, isWaiting } from '../../olm/classic/plans.ts';
import { InstallPlans } from '../../olm/kinds.ts';
import { t } from '../../text/translate.ts';
import { LinkButton } from '../components/LinkButton.tsx';
import { PageHeader } from '../components/PageHeader.tsx';
import { Loading, Notice, Unreadable } from '../components/PageStates.tsx';
import { Trail } from '../components/Trail.tsx';
import { PlanSteps } from '../operator/Progress.tsx';
import { usePaths } from '../paths.ts';
import { PlanApproval } from './PlanApproval.tsx';
import { usePlans } from './usePlans.ts';

const PlanOutcome = lazy(() => import('./PlanOutcome.tsx'));

export default function PlanPage() {
  const { namespace = '', name = '' } = useParams();
  const paths = usePaths();
  const live = usePlans(namespace);
  if (!live) return <Loading />;
  const plan = live.snapshot.get(InstallPlans, name, namespace);
  const objection = plan && isWaiting(plan) && approvalObjection(live.snapshot, plan);
  const failed = plan?.status?.phase === 'Failed';
  return (
    <>
      <PageHeader
        title={t('InstallPlan {{name}}', { name })}
        subtitle={t('In namespace {{namespace}}', { namespace })}
        breadcrumb={<Trail links={[[t('Approvals'), paths.plans]]} current={name} />}
        actions={
          <LinkButton variant="secondary" to={paths.ownership(namespace)}>
            {t('Ownership')}
          </LinkButton>
        }
      />
      {plan ? (
        <PageSection hasBodyWrapper={false}>
          {objection ? (
            <Alert variant="warning" isInline component="h2" title={t('This plan must not be approved')}>
              {objection}
            </Alert>
          ) : isWaiting(plan) ? (
            <PlanApproval key={plan.metadata.uid} plan={plan} />
          ) : (
            <Alert
              role="status"
              variant={failed ? 'danger' : 'info'}
              variantLabel=""
              isInline
              component="h2"
              title={plan.status?.phase ?? t('In progress')}
            >
              {plan.status?.message}
            </Alert>
          )}
          <Suspense>{plan.spec.approved && <PlanOutcome plan={plan} />}</Suspense>
          <PlanSteps plan={plan} />
        </PageSection>
      ) : hasObjects(live.main) ? (
        <Notice title={t('There is no such plan')} />
      ) : (
        <Unreadable collection={live.main} />
      )}
    </>
  );
}
