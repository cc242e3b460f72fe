import { PageSection } from '@patternfly/react-core';
import { useQuery } from '@tanstack/react-query';
import { lazy, Suspense, type ReactNode } from 'react';
import { imagesOfInstallation } from '../../doctor/imageReport.ts';
import { headerOf, ServiceAccounts } from '../../kube/kinds.ts';
import { keyOf, nameOf, namespaceOf } from '../../kube/objects.ts';
import { deploymentsOf } from '../../olm/csv.ts';
import { ALL_NAMESPACES } from '../../olm/installModes.ts';
import { Csvs } from '../../olm/kinds.ts';
import type { Csv, Permission } from '../../olm/types.ts';
import { offeredApisOf } from '../../olm/wishes.ts';
import { inWords, rightsOf } from '../../review/permissions.ts';
import { distinct } from '../../text/groupBy.ts';
import { t } from '../../text/translate.ts';
import { EventTable } from '../components/EventTable.tsx';
import { ObjectLink } from '../components/ObjectLink.tsx';
import { Loading } from '../components/PageStates.tsx';
import { SimpleTable } from '../components/SimpleTable.tsx';
import { UrlTabs } from '../components/UrlTabs.tsx';
import { Images } from '../doctor/Images.tsx';
import { useHost } from '../host.ts';
import { Instances } from '../instances/Instances.tsx';
import { Settings } from '../settings/Settings.tsx';
import { Initialization } from './Initialization.tsx';
import { OperatorExport } from './OperatorExport.tsx';
import { OperatorFacts } from './OperatorFacts.tsx';
import { OperatorYaml } from './OperatorYaml.tsx';
import { PodLogs } from './PodLogs.tsx';
import { Progress } from './Progress.tsx';
import { StatusSummary, type OperatorProps } from './StatusSummary.tsx';

const OperatorAbout = lazy(() => import('./OperatorAbout.tsx'));

/** Watches carry a CSV in brief. It changes only by being replaced, or by a rare edit. */
function useWholeCsv(brief: Csv | undefined): Csv | undefined {
  const { client } = useHost();
  const { data } = useQuery({
    queryKey: ['whole CSV', brief?.metadata.uid, brief?.metadata.generation],
    queryFn: async () => (brief && (await client.find(Csvs, nameOf(brief), namespaceOf(brief)))) ?? null,
    staleTime: 60_000,
  });
  return data ?? undefined;
}

export function OperatorTabs(props: OperatorProps) {
  const { operator } = props;
  const { subscription, namespace, name, targets, pods } = operator;
  const csv = useWholeCsv(operator.csv);
  const names = [name, operator.plan && nameOf(operator.plan), ...operator.csvs.map(nameOf)];
  const workloads = operator.csvs.flatMap(deploymentsOf).map((deployment) => deployment.name);
  const isAbout = ({ name: about = '' }) =>
    names.includes(about) || workloads.some((workload) => `${about}-`.startsWith(`${workload}-`));
  const withCsv = (content: (whole: Csv) => ReactNode) =>
    csv ? content(csv) : operator.csv ? <Loading /> : <p>{t('Known once the CSV exists.')}</p>;
  const overview = (
    <div className="oh-split">
      <Progress {...props} />
      <OperatorFacts {...props} />
    </div>
  );
  const subscribedTabs = subscription && [
    {
      key: 'settings',
      title: t('Settings'),
      content: <Settings operator={{ ...operator, subscription }} />,
    },
    { key: 'export', title: t('Export'), content: <OperatorExport namespace={namespace} name={name} /> },
  ];
  const tabs = [
    { key: 'overview', title: t('Overview'), content: overview },
    {
      key: 'instances',
      title: t('Instances'),
      content: withCsv((whole) => (
        <Instances
          apis={offeredApisOf(whole)}
          provider={{ csv: keyOf(whole) }}
          targets={targets.length > 0 ? targets : [ALL_NAMESPACES]}
        />
      )),
    },
    {
      key: 'about',
      title: t('About'),
      content: withCsv((whole) => (
        <Suspense fallback={<Loading />}>
          <OperatorAbout csv={whole} />
        </Suspense>
      )),
    },
    { key: 'permissions', title: t('Permissions'), content: withCsv((whole) => <Permissions csv={whole} />) },
    { key: 'logs', title: t('Logs'), content: <PodLogs pods={pods} /> },
    { key: 'events', title: t('Events'), content: <EventTable namespace={namespace} isAbout={isAbout} /> },
    {
      key: 'images',
      title: t('Images'),
      content: <Images owners={[imagesOfInstallation(operator)]} />,
    },
    ...(subscribedTabs ?? []),
    { key: 'yaml', title: t('YAML'), content: <OperatorYaml operator={operator} /> },
  ];
  return (
    <PageSection hasBodyWrapper={false}>
      <StatusSummary {...props} />
      {csv && operator.running && (
        <Initialization csv={csv} provider={{ csv: keyOf(csv) }} targets={targets} />
      )}
      <div>
        <UrlTabs tabs={tabs} />
      </div>
    </PageSection>
  );
}

function Permissions({ csv }: { csv: Csv }) {
  const { permissions = [], clusterPermissions = [] } = csv.spec.install?.spec ?? {};
  const accounts = distinct(
    [...permissions, ...clusterPermissions].map(({ serviceAccountName }) => serviceAccountName),
  );
  const rows = accounts.flatMap((account) => {
    const rules = (all: Permission[]) =>
      all.flatMap((found) => (found.serviceAccountName === account ? (found.rules ?? []) : []));
    return inWords([
      ...rightsOf(rules(permissions), false),
      ...rightsOf(rules(clusterPermissions), true),
    ]).map(({ text, escalation }) => ({
      key: account + text,
      cells: [
        <ObjectLink key="account" object={headerOf(ServiceAccounts, account, namespaceOf(csv))} />,
        <span key="text" className="oh-wrap">
          {text}
        </span>,
        escalation,
      ],
    }));
  });
  return rows.length > 0 ? (
    <SimpleTable label={t('Permissions')} columns={[t('ServiceAccount'), t('May'), t('So it')]} rows={rows} />
  ) : (
    <p>{t('Its CSV asks for no rights.')}</p>
  );
}
