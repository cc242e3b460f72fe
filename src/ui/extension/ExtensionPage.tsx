import { PageSection } from '@patternfly/react-core';
import { useParams } from 'react-router';
import { toYaml } from '../../actions/yaml';
import { hasObjects } from '../../kube/collection';
import { nameOf } from '../../kube/objects';
import { imagesIn } from '../../olm/images';
import { ALL_NAMESPACES } from '../../olm/installModes';
import { describeTargets } from '../../olm/operatorGroups';
import { targetsOfExtension } from '../../olm/v1/extensions';
import { ClusterExtensions, packageOfExtension } from '../../olm/v1/types';
import { t } from '../../text/translate';
import { useSnapshot } from '../cluster/useSnapshot';
import { ConditionTable } from '../components/ConditionTable';
import { EventTable } from '../components/EventTable';
import { Facts } from '../components/Facts';
import { PageHeader } from '../components/PageHeader';
import { Loading, Notice, Unreadable } from '../components/PageStates';
import { StatusAlert } from '../components/StatusAlert';
import { Trail } from '../components/Trail';
import { UrlTabs } from '../components/UrlTabs';
import { YamlView } from '../components/YamlView';
import { Findings } from '../doctor/Findings';
import { Images } from '../doctor/Images';
import { useDiagnosis } from '../doctor/useDiagnosis';
import { Instances } from '../instances/Instances';
import { PodLogs } from '../operator/PodLogs';
import { Stage } from '../operator/Progress';
import { usePaths } from '../paths';
import { ExtensionSettings } from './ExtensionSettings';
import { UninstallButton } from './UninstallButton';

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
  const checked = useDiagnosis({ namespace, beyondOperators: false })?.extensions.find(
    (found) => found.name === name,
  );
  if (!checked) return <Loading />;
  const { extension, status, findings, workloads, crds, pods, deployments } = checked;
  const { channels = [], version } = extension.spec.source.catalog ?? {};
  const overview = (
    <div className="oh-split">
      <div className="oh-stack">
        <Stage title={t('Deployments and pods')} checks={workloads.toReversed()} empty={t('None.')} />
        <ConditionTable conditions={extension.status?.conditions ?? []} />
      </div>
      <Facts
        facts={[
          [t('Version'), extension.status?.install?.bundle.version],
          [t('Package'), packageOfExtension(extension)],
          [t('Channel'), channels.join(', ') || t('any channel')],
          [t('Version or range'), version],
          [t('Watches'), describeTargets(targetsOfExtension(extension))],
          [t('ServiceAccount'), extension.spec.serviceAccount?.name],
        ]}
      />
    </div>
  );
  const isAbout = ({ name: about = '' }) =>
    deployments.some((deployment) => `${about}-`.startsWith(`${nameOf(deployment)}-`));
  const tabs = [
    { key: 'overview', title: t('Overview'), content: overview },
    {
      key: 'instances',
      title: t('Instances'),
      content: (
        <Instances
          apis={crds.map((crd) => ({ name: nameOf(crd) }))}
          provider={{ extension: name }}
          targets={[ALL_NAMESPACES]}
        />
      ),
    },
    { key: 'logs', title: t('Logs'), content: <PodLogs pods={pods} /> },
    { key: 'events', title: t('Events'), content: <EventTable namespace={namespace} isAbout={isAbout} /> },
    {
      key: 'images',
      title: t('Images'),
      content: <Images owners={[{ namespace: '', name, images: imagesIn(pods) }]} />,
    },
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
      <StatusAlert status={status} />
      <Findings findings={findings} said={status.message} />
      <div>
        <UrlTabs tabs={tabs} />
      </div>
    </PageSection>
  );
}
