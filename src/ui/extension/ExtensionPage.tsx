import { PageSection } from '@patternfly/react-core';
import { useQuery } from '@tanstack/react-query';
import { useParams } from 'react-router';
import { csvOfExtension } from '../../catalog/offerOf.ts';
import type { Diagnosed } from '../../doctor/diagnose.ts';
import { hasObjects } from '../../kube/collection.ts';
import { toYaml } from '../../kube/yaml.ts';
import { describeTargets } from '../../olm/classic/operatorGroups.ts';
import { isExtension, type CheckedExtension } from '../../olm/v1/extensions.ts';
import { ClusterExtensions } from '../../olm/v1/types.ts';
import { t } from '../../text/translate.ts';
import { useSnapshot } from '../cluster/useSnapshot.ts';
import { Facts } from '../components/Facts.tsx';
import { PageHeader } from '../components/PageHeader.tsx';
import { Loading, Notice, Unreadable } from '../components/PageStates.tsx';
import { StatusAlert } from '../components/StatusAlert.tsx';
import { Trail } from '../components/Trail.tsx';
import { YamlView } from '../components/YamlView.tsx';
import { ConditionTable } from '../components/tables/ConditionTable.tsx';
import { Findings } from '../doctor/Findings.tsx';
import { useDiagnosis } from '../doctor/useDiagnosis.ts';
import { useHost } from '../host.ts';
import { InstallationTabs } from '../operator/InstallationTabs.tsx';
import { Stage } from '../operator/Progress.tsx';
import { usePaths } from '../paths.ts';
import { supportFacts } from '../support/SupportView.tsx';
import { useSupport } from '../support/useSupport.ts';
import { ExtensionSettings } from './ExtensionSettings.tsx';
import { UninstallButton } from './UninstallButton.tsx';

export default function ExtensionPage() {
  const { name = '' } = useParams();
  const paths = usePaths();
  const { snapshot, loading, main } = useSnapshot([{ kind: ClusterExtensions }]);
  const extension = snapshot.get(ClusterExtensions, name);
  return (
    <>
      <PageHeader
        title={name}
        subtitle={
          extension && t('In namespace {{namespace}}, with OLM v1', { namespace: extension.spec.namespace })
        }
        breadcrumb={<Trail links={[[t('Installed'), paths.installed]]} current={name} />}
        actions={extension && <UninstallButton extension={extension} />}
      />
      {extension ? (
        <Extension key={extension.metadata.uid} name={name} namespace={extension.spec.namespace} />
      ) : loading ? (
        <Loading />
      ) : hasObjects(main) ? (
        <Notice title={t('This operator is not installed here')} />
      ) : (
        <Unreadable collection={main} />
      )}
    </>
  );
}

function Extension({ name, namespace }: { name: string; namespace: string }) {
  const live = useDiagnosis({ namespace, beyondOperators: false });
  const checked = live?.installations.filter(isExtension).find((found) => found.name === name);
  return live && checked ? <ExtensionTabs checked={checked} now={live.snapshot.now} /> : <Loading />;
}

function ExtensionTabs({ checked, now }: { checked: Diagnosed & CheckedExtension; now: number }) {
  const host = useHost();
  const { extension, health, findings, workloads, targets } = checked;
  const [support] = useSupport([checked], now).values();
  const { data: csv } = useQuery({
    queryKey: ['extension CSV', extension.metadata.uid, extension.status?.install?.bundle.name],
    queryFn: async () => (await csvOfExtension(host, extension)) ?? null,
    staleTime: 60_000,
  });
  const { channels = [], version } = extension.spec.source.catalog ?? {};
  const overview = (
    <div className="oh-split">
      <div className="oh-stack">
        <Stage title={t('Deployments and pods')} checks={workloads.toReversed()} empty={t('None.')} />
        <ConditionTable conditions={extension.status?.conditions ?? []} />
      </div>
      <Facts
        facts={[
          [t('Version'), checked.version],
          [t('Package'), checked.packageName],
          [t('Channel'), channels.join(', ') || t('any channel')],
          [t('Version or range'), version],
          [t('Watches'), describeTargets(targets)],
          [t('ServiceAccount'), extension.spec.serviceAccount?.name],
          ...supportFacts(support),
        ]}
      />
    </div>
  );
  const tabs = [
    {
      key: 'settings',
      title: t('Settings'),
      content: <ExtensionSettings key={extension.metadata.generation} extension={extension} />,
    },
    {
      key: 'yaml',
      title: t('YAML'),
      content: (
        <YamlView
          yaml={toYaml({ ...extension, metadata: { ...extension.metadata, managedFields: undefined } })}
        />
      ),
    },
  ];
  return (
    <PageSection hasBodyWrapper={false}>
      <StatusAlert status={health} />
      <Findings findings={findings} said={health.message} />
      <InstallationTabs installation={checked} csv={csv} overview={overview} more={tabs} />
    </PageSection>
  );
}
