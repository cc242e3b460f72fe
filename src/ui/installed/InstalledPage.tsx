import { PageSection } from '@patternfly/react-core';
import { useMemo } from 'react';
import { Link } from 'react-router';
import type { Snapshot } from '../../kube/snapshot';
import { byTitle } from '../../olm/catalogSummary';
import { OperatorGroups, Subscriptions } from '../../olm/kinds';
import { describeTargets, targetsOf } from '../../olm/operatorGroups';
import { operatorsIn } from '../../olm/operators';
import { bySeverity } from '../../olm/status/check';
import { statusOf } from '../../olm/status/operatorStatus';
import { listOf, t } from '../../text/translate';
import { Unfinished } from '../actions/Unfinished';
import { useOperatorSnapshot } from '../cluster/useOperators';
import { WhenReadable } from '../cluster/WhenReadable';
import { LinkButton } from '../components/LinkButton';
import { PageHeader } from '../components/PageHeader';
import { Notice } from '../components/PageStates';
import { SearchBox } from '../components/SearchBox';
import { SimpleTable } from '../components/SimpleTable';
import { StateLabel } from '../components/StateLabel';
import { useUrlParams } from '../components/useUrlParams';
import { useHost } from '../host';
import { usePaths } from '../paths';

export default function InstalledPage() {
  const { activeNamespace } = useHost();
  return <Installed key={activeNamespace} namespace={activeNamespace} />;
}

function Installed({ namespace }: { namespace?: string }) {
  const live = useOperatorSnapshot(namespace);
  const onlyIn = namespace ? [namespace] : (live?.onlyIn ?? []);
  const subtitle =
    onlyIn.length > 0 && t('Operators that run in {{namespaces}}.', { namespaces: listOf(onlyIn) });
  return (
    <>
      <PageHeader title={t('Installed operators')} subtitle={subtitle} />
      <Unfinished namespace={namespace} />
      <WhenReadable live={live}>{(snapshot) => <OperatorList snapshot={snapshot} />}</WhenReadable>
    </>
  );
}

function OperatorList({ snapshot }: { snapshot: Snapshot }) {
  const paths = usePaths();
  const [params, setParams] = useUrlParams();
  const query = params.get('q') ?? '';
  const all = useMemo(
    () =>
      operatorsIn(snapshot)
        .map((operator) => ({ operator, status: statusOf(operator, snapshot) }))
        .sort((a, b) => bySeverity(a.status, b.status) || byTitle(a.operator, b.operator)),
    [snapshot],
  );
  if (all.length === 0) {
    return (
      <Notice
        title={snapshot.sees(Subscriptions) ? t('No operator is installed') : t('No operator runs here')}
        action={<LinkButton to={paths.catalog}>{t('Browse the catalog')}</LinkButton>}
      />
    );
  }
  const rows = all
    .filter(({ operator: { title, name, namespace } }) =>
      `${title} ${name} ${namespace}`.toLowerCase().includes(query.trim().toLowerCase()),
    )
    .map(({ operator, status }) => ({
      key: `${operator.namespace}/${operator.name}`,
      cells: [
        <Link key="name" to={paths.operator(operator)}>
          {operator.title}
        </Link>,
        operator.namespace,
        snapshot.list(OperatorGroups, operator.namespace).map(targetsOf).map(describeTargets).join('; '),
        operator.csv?.spec.version,
        <StateLabel key="state" state={status.state} />,
        <span key="message" className="oh-wrap">
          {status.message}
        </span>,
      ],
    }));
  return (
    <PageSection hasBodyWrapper={false}>
      <div className="oh-toolbar">
        <SearchBox
          label={t('Filter operators')}
          placeholder={t('Filter by name or namespace')}
          value={query}
          onChange={(q) => setParams({ q })}
        />
        <span role="status">
          {t('{{count}} operator', { count: rows.length, defaultValue_other: '{{count}} operators' })}
        </span>
      </div>
      <SimpleTable
        label={t('Installed operators')}
        columns={[t('Operator'), t('Namespace'), t('Watches'), t('Version'), t('Status'), t('Details')]}
        rows={rows}
      />
    </PageSection>
  );
}
