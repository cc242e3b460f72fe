import { PageSection } from '@patternfly/react-core';
import { useQuery } from '@tanstack/react-query';
import { headerOf, ServiceAccounts } from '../../kube/kinds.ts';
import { nameOf, namespaceOf } from '../../kube/objects.ts';
import { Csvs } from '../../olm/kinds.ts';
import type { Csv, Permission } from '../../olm/types.ts';
import { inWords, rightsOf } from '../../review/permissions.ts';
import { distinct } from '../../text/groupBy.ts';
import { t } from '../../text/translate.ts';
import { ObjectLink } from '../components/ObjectLink.tsx';
import { SimpleTable } from '../components/SimpleTable.tsx';
import { useHost } from '../host.ts';
import { Settings } from '../settings/Settings.tsx';
import { InstallationTabs, withCsv } from './InstallationTabs.tsx';
import { OperatorExport } from './OperatorExport.tsx';
import { OperatorFacts } from './OperatorFacts.tsx';
import { OperatorYaml } from './OperatorYaml.tsx';
import { Progress } from './Progress.tsx';
import { StatusSummary, type OperatorProps } from './StatusSummary.tsx';

/** Watches carry a CSV in brief. It changes only by being replaced, or by a rare edit. */
function useWholeCsv(brief: Csv | undefined): Csv | null | undefined {
  const { client } = useHost();
  const { data } = useQuery({
    queryKey: ['whole CSV', brief?.metadata.uid, brief?.metadata.generation],
    queryFn: async () => (brief && (await client.find(Csvs, nameOf(brief), namespaceOf(brief)))) ?? null,
    staleTime: 60_000,
  });
  return data;
}

export function OperatorTabs(props: OperatorProps) {
  const { operator } = props;
  const { subscription, namespace, name } = operator;
  const csv = useWholeCsv(operator.csv);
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
    {
      key: 'permissions',
      title: t('Permissions'),
      content: withCsv(csv, (whole) => <Permissions csv={whole} />),
    },
    ...(subscribedTabs ?? []),
    { key: 'yaml', title: t('YAML'), content: <OperatorYaml operator={operator} /> },
  ];
  return (
    <PageSection hasBodyWrapper={false}>
      <StatusSummary {...props} />
      <InstallationTabs installation={operator} csv={csv} overview={overview} more={tabs} />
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
