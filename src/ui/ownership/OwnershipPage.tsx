import { Button, PageSection } from '@patternfly/react-core';
import { useState } from 'react';
import { Link, useParams } from 'react-router';
import { hasObjects } from '../../kube/collection.ts';
import { keyOf, nameOf, namespaceOf } from '../../kube/objects.ts';
import type { Snapshot } from '../../kube/snapshot.ts';
import {
  clearablePlans,
  crdNamesOf,
  dependsOn,
  installedCsvs,
  ownershipIn,
} from '../../olm/classic/ownership.ts';
import { Csvs, Subscriptions } from '../../olm/kinds.ts';
import { someOf, t } from '../../text/translate.ts';
import { ActionDialog } from '../actions/ActionDialog.tsx';
import { PageHeader } from '../components/PageHeader.tsx';
import { Loading, Notice, Unreadable } from '../components/PageStates.tsx';
import { Trail } from '../components/Trail.tsx';
import { SimpleTable } from '../components/tables/SimpleTable.tsx';
import { usePaths } from '../paths.ts';
import { usePlans } from '../plans/usePlans.ts';
import { OwnershipGraph } from './OwnershipGraph.tsx';
import { layOut, planMarks } from './graph.ts';

interface Props {
  snapshot: Snapshot;
  namespace: string;
}

export default function OwnershipPage() {
  const { namespace = '' } = useParams();
  const paths = usePaths();
  const live = usePlans(namespace, true);
  const [clearing, setClearing] = useState(false);
  if (!live) return <Loading />;
  const clear = clearablePlans(live.snapshot, namespace).length > 0 && (
    <Button variant="secondary" onClick={() => setClearing(true)}>
      {t('Clear stale plans')}
    </Button>
  );
  return (
    <>
      <PageHeader
        title={t('Ownership in {{namespace}}', { namespace })}
        subtitle={t(
          'OLM makes every Subscription in a namespace an owner of each new plan, so a plan can outlive the operator that it installed.',
        )}
        breadcrumb={<Trail links={[[t('Approvals'), paths.plans]]} current={namespace} />}
        actions={clear}
      />
      {hasObjects(live.main) ? (
        <PageSection hasBodyWrapper={false}>
          <Plans snapshot={live.snapshot} namespace={namespace} />
          <Relations snapshot={live.snapshot} namespace={namespace} />
        </PageSection>
      ) : (
        <Unreadable collection={live.main} />
      )}
      {clearing && (
        <ActionDialog
          title={t('Clear stale plans?')}
          verb={t('Clear')}
          request={{ action: 'clear-plans', namespace }}
          onClose={() => setClearing(false)}
        />
      )}
    </>
  );
}

function Plans({ snapshot, namespace }: Props) {
  const paths = usePaths();
  const plans = ownershipIn(snapshot, namespace);
  if (plans.length === 0) return <Notice title={t('This namespace has no plan')} />;
  const crdsOf = (name: string) => {
    const csv = snapshot.get(Csvs, name, namespace);
    return csv ? crdNamesOf(csv, 'owned') : [];
  };
  const rows = plans.map((ownership) => {
    const { plan, owners, installsFor, pointedAtBy, csvs, crds } = ownership;
    const cells = [
      <Link key="plan" to={paths.plan(plan)}>
        {nameOf(plan)}
      </Link>,
      [plan.status?.phase, ...planMarks(ownership)].filter(Boolean).join(', '),
      owners.map(({ name, exists }) => (exists ? name : t('{{name}} (gone)', { name }))).join(', '),
      installsFor.join(', ') || t('nobody'),
      pointedAtBy.join(', ') || t('nobody'),
      csvs.map(({ name, exists }) => (exists ? name : t('{{name}} (not installed)', { name }))).join(', '),
      <span key="crds" className="oh-wrap">
        {someOf(crds, 3)}
      </span>,
    ];
    return { key: nameOf(plan), cells };
  });
  const columns = [
    t('Plan'),
    t('State'),
    t('Owned by'),
    t('Installs for'),
    t('Pointed at by'),
    t('CSVs'),
    t('CRDs'),
  ];
  return (
    <>
      <OwnershipGraph graph={layOut(plans, snapshot.list(Subscriptions, namespace).map(nameOf), crdsOf)} />
      <SimpleTable label={t('Plans')} columns={columns} rows={rows} />
    </>
  );
}

function Relations({ snapshot, namespace }: Props) {
  const all = installedCsvs(snapshot);
  const rows = all
    .filter((csv) => namespaceOf(csv) === namespace)
    .map((csv) => {
      const owned = crdNamesOf(csv, 'owned');
      const shared = all.flatMap((other) => {
        const common = other === csv ? [] : crdNamesOf(other, 'owned').filter((name) => owned.includes(name));
        return common.length > 0 ? [`${keyOf(other)} (${someOf(common, 2)})`] : [];
      });
      const needs = all.filter((other) => dependsOn(csv, other)).map(nameOf);
      const neededBy = all.filter((other) => dependsOn(other, csv)).map(nameOf);
      return {
        key: nameOf(csv),
        cells: [nameOf(csv), ...[needs, neededBy, shared].map((names) => names.join(', ') || t('none'))],
      };
    });
  const columns = [t('Operator'), t('Depends on'), t('Needed by'), t('Shares CRDs with')];
  return (
    rows.length > 0 && <SimpleTable label={t('Relations between operators')} columns={columns} rows={rows} />
  );
}
