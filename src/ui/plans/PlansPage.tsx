import { PageSection } from '@patternfly/react-core';
import { Link } from 'react-router';
import { nameOf, namespaceOf } from '../../kube/objects.ts';
import type { Snapshot } from '../../kube/snapshot.ts';
import { isStale } from '../../olm/classic/ownership.ts';
import { approvalObjection, currentPlan, isWaiting } from '../../olm/classic/plans.ts';
import { InstallPlans, Subscriptions } from '../../olm/kinds.ts';
import { t } from '../../text/translate.ts';
import { WhenReadable } from '../cluster/WhenReadable.tsx';
import { PageHeader } from '../components/PageHeader.tsx';
import { Notice } from '../components/PageStates.tsx';
import { SimpleTable } from '../components/tables/SimpleTable.tsx';
import { useHost } from '../host.ts';
import { usePaths } from '../paths.ts';
import { usePlans } from './usePlans.ts';

export default function PlansPage() {
  const { activeNamespace } = useHost();
  return <Plans key={activeNamespace} namespace={activeNamespace} />;
}

function Plans({ namespace }: { namespace?: string }) {
  const live = usePlans(namespace);
  return (
    <>
      <PageHeader
        title={t('Approvals')}
        subtitle={t("Only a namespace's newest plan is offered; OLM leaves older ones waiting too.")}
      />
      <WhenReadable live={live}>{({ snapshot }) => <Lists snapshot={snapshot} />}</WhenReadable>
    </>
  );
}

function Lists({ snapshot }: { snapshot: Snapshot }) {
  const paths = usePaths();
  const namespaces = [...new Set(snapshot.list(InstallPlans).map(namespaceOf))].sort();
  const waiting = namespaces.flatMap((namespace) => currentPlan(snapshot, namespace) ?? []).filter(isWaiting);
  const approvals = waiting.map((plan) => ({
    key: namespaceOf(plan),
    cells: [
      namespaceOf(plan),
      plan.spec.clusterServiceVersionNames.join(', '),
      approvalObjection(snapshot, plan) ?? (
        <Link key="review" to={paths.plan(plan)}>
          {t('Review {{name}}', { name: nameOf(plan) })}
        </Link>
      ),
    ],
  }));
  const owners = namespaces.map((namespace) => {
    const plans = snapshot.list(InstallPlans, namespace);
    const link = (
      <Link key="link" to={paths.ownership(namespace)}>
        {namespace}
      </Link>
    );
    return {
      key: namespace,
      cells: [
        link,
        plans.length,
        plans.filter((plan) => isStale(plan, snapshot.list(Subscriptions, namespace))).length,
      ],
    };
  });
  return (
    <PageSection hasBodyWrapper={false}>
      {approvals.length > 0 ? (
        <SimpleTable
          label={t('Waiting approvals')}
          columns={[t('Namespace'), t('Installs'), t('Plan')]}
          rows={approvals}
        />
      ) : (
        <Notice title={t('No plan waits for approval')} />
      )}
      {owners.length > 0 && (
        <SimpleTable
          label={t('Plans by namespace')}
          columns={[t('Who owns the plans in'), t('Plans'), t('Stale')]}
          rows={owners}
        />
      )}
    </PageSection>
  );
}
