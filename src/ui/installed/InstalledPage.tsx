import { PageSection } from '@patternfly/react-core';
import { useMemo } from 'react';
import { Link } from 'react-router';
import { byTitle } from '../../olm/catalogSummary';
import { OperatorGroups, Subscriptions } from '../../olm/kinds';
import { describeTargets, targetsOf } from '../../olm/operatorGroups';
import { bySeverity } from '../../olm/status/check';
import { listOf, t } from '../../text/translate';
import { Unfinished } from '../actions/Unfinished';
import { WhenReadable } from '../cluster/WhenReadable';
import { LinkButton } from '../components/LinkButton';
import { PageHeader } from '../components/PageHeader';
import { Notice } from '../components/PageStates';
import { SearchBox } from '../components/SearchBox';
import { SimpleTable } from '../components/SimpleTable';
import { StateLabel } from '../components/StateLabel';
import { useUrlParams } from '../components/useUrlParams';
import { Findings, isOfOlmItself } from '../doctor/Findings';
import { useDiagnosis, type LiveDiagnosis } from '../doctor/useDiagnosis';
import { useHost } from '../host';
import { usePaths } from '../paths';

export default function InstalledPage() {
  const { activeNamespace } = useHost();
  return <Installed key={activeNamespace} namespace={activeNamespace} />;
}

function Installed({ namespace }: { namespace?: string }) {
  const paths = usePaths();
  const live = useDiagnosis({ namespace, beyondOperators: false });
  const onlyIn = namespace ? [namespace] : (live?.onlyIn ?? []);
  const subtitle =
    onlyIn.length > 0 && t('Operators that run in {{namespaces}}.', { namespaces: listOf(onlyIn) });
  return (
    <>
      <PageHeader
        title={t('Installed operators')}
        subtitle={subtitle}
        actions={
          <LinkButton variant="secondary" to={paths.apis}>
            {t('Provided APIs')}
          </LinkButton>
        }
      />
      <Unfinished namespace={namespace} />
      <WhenReadable live={live}>{(diagnosed) => <OperatorList {...diagnosed} />}</WhenReadable>
    </>
  );
}

function OperatorList({ snapshot, operators, diagnosis }: LiveDiagnosis) {
  const paths = usePaths();
  const [params, setParams] = useUrlParams();
  const query = params.get('q') ?? '';
  const all = useMemo(
    () => operators.toSorted((a, b) => bySeverity(a.status, b.status) || byTitle(a, b)),
    [operators],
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
    .filter(({ title, name, namespace }) =>
      `${title} ${name} ${namespace}`.toLowerCase().includes(query.trim().toLowerCase()),
    )
    .map((operator) => ({
      key: `${operator.namespace}/${operator.name}`,
      cells: [
        <Link key="name" to={paths.operator(operator)}>
          {operator.title}
        </Link>,
        operator.namespace,
        snapshot.list(OperatorGroups, operator.namespace).map(targetsOf).map(describeTargets).join('; '),
        operator.csv?.spec.version,
        <StateLabel key="state" state={operator.status.state} />,
        <span key="message" className="oh-wrap">
          {operator.status.message}
        </span>,
      ],
    }));
  return (
    <PageSection hasBodyWrapper={false}>
      <Findings findings={diagnosis.findings.filter(isOfOlmItself)} />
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
