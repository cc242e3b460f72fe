import { PageSection } from '@patternfly/react-core';
import { useParams } from 'react-router';
import { hasObjects } from '../../kube/collection';
import { Crds } from '../../kube/kinds';
import type { Query } from '../../kube/query';
import type { Snapshot } from '../../kube/snapshot';
import { findOperator } from '../../olm/operators';
import { neededApis } from '../../olm/status/apis';
import { statusOf } from '../../olm/status/operatorStatus';
import { t } from '../../text/translate';
import { useOperatorSnapshot } from '../cluster/useOperators';
import { LinkButton } from '../components/LinkButton';
import { PageHeader } from '../components/PageHeader';
import { Loading, Notice, Unreadable } from '../components/PageStates';
import { Trail } from '../components/Trail';
import { UrlTabs } from '../components/UrlTabs';
import { usePaths } from '../paths';
import { OperatorFacts } from './OperatorFacts';
import { OperatorYaml } from './OperatorYaml';
import { Progress } from './Progress';
import { StatusSummary } from './StatusSummary';

export default function OperatorPage() {
  const { namespace = '', name = '' } = useParams();
  return <Operator key={`${namespace}/${name}`} namespace={namespace} name={name} />;
}

/** Lists know CRDs only by their metadata. Here their versions and conditions are shown. */
function crdQueries(snapshot: Snapshot, namespace: string, name: string): Query[] {
  const csv = snapshot.sees(Crds) ? findOperator(snapshot, namespace, name)?.csv : undefined;
  const names = new Set(
    csv &&
      neededApis(csv)
        .filter(({ group }) => !group)
        .map((api) => api.name),
  );
  return [...names].map((crd) => ({ kind: Crds, name: crd, view: 'brief' }));
}

function Operator({ namespace, name }: { namespace: string; name: string }) {
  const paths = usePaths();
  const live = useOperatorSnapshot(namespace, (base) => crdQueries(base, namespace, name));
  if (!live) return <Loading />;
  const { snapshot } = live;
  const operator = findOperator(snapshot, namespace, name);
  const title = operator?.title ?? name;
  const header = (
    <PageHeader
      title={title}
      subtitle={t('In namespace {{namespace}}', { namespace })}
      breadcrumb={<Trail links={[[t('Installed'), paths.installed]]} current={title} />}
    />
  );
  if (!operator) {
    const back = <LinkButton to={paths.installed}>{t('See what is installed')}</LinkButton>;
    return (
      <>
        {header}
        {hasObjects(live.main) ? (
          <Notice title={t('This operator is not installed here')} action={back} />
        ) : (
          <Unreadable collection={live.main} />
        )}
      </>
    );
  }
  const status = statusOf(operator, snapshot);
  const overview = (
    <div className="oh-split">
      <Progress operator={operator} status={status} snapshot={snapshot} />
      <OperatorFacts operator={operator} />
    </div>
  );
  return (
    <>
      {header}
      <PageSection hasBodyWrapper={false}>
        <StatusSummary operator={operator} status={status} snapshot={snapshot} />
        <div>
          <UrlTabs
            tabs={[
              { key: 'overview', title: t('Overview'), content: overview },
              { key: 'yaml', title: t('YAML'), content: <OperatorYaml operator={operator} /> },
            ]}
          />
        </div>
      </PageSection>
    </>
  );
}
