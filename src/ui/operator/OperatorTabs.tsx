import { PageSection } from '@patternfly/react-core';
import { useQuery } from '@tanstack/react-query';
import { nameOf, namespaceOf } from '../../kube/objects.ts';
import { Csvs } from '../../olm/kinds.ts';
import type { Csv } from '../../olm/types.ts';
import { t } from '../../text/translate.ts';
import { useHost } from '../host.ts';
import { Settings } from '../settings/Settings.tsx';
import { InstallationTabs, withCsv } from './InstallationTabs.tsx';
import { OperatorExport } from './OperatorExport.tsx';
import { OperatorFacts } from './OperatorFacts.tsx';
import { OperatorYaml } from './OperatorYaml.tsx';
import { Permissions } from './Permissions.tsx';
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
