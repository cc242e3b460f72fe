import { PageSection } from '@patternfly/react-core';
import { useMemo, useState } from 'react';
import { Link } from 'react-router';
import { operatorKey, type OperatorName } from '../../doctor/finding.ts';
import { nameOf } from '../../kube/objects.ts';
import { byTitle } from '../../olm/catalogSummary.ts';
import { Csvs, OperatorGroups, Subscriptions } from '../../olm/kinds.ts';
import { CLUSTER, CONSOLE_QUERY, Consoles } from '../../olm/openShift.ts';
import { describeTargets, targetsOf } from '../../olm/operatorGroups.ts';
import { bySeverity, verdict, type Verdict } from '../../olm/status/check.ts';
import { targetsOfExtension } from '../../olm/v1/extensions.ts';
import { consolePluginsOf, publicApisOf } from '../../olm/wishes.ts';
import { listOf, sentences, someOf, t } from '../../text/translate.ts';
import { Unfinished } from '../actions/Unfinished.tsx';
import { WhenReadable } from '../cluster/WhenReadable.tsx';
import { LinkButton } from '../components/LinkButton.tsx';
import { PageHeader } from '../components/PageHeader.tsx';
import { Notice } from '../components/PageStates.tsx';
import { SearchBox } from '../components/SearchBox.tsx';
import { ShowMore } from '../components/ShowMore.tsx';
import { SimpleTable } from '../components/SimpleTable.tsx';
import { StateLabel } from '../components/StateLabel.tsx';
import { useUrlParams } from '../components/useUrlParams.ts';
import { Findings, isOfOlmItself } from '../doctor/Findings.tsx';
import { useDiagnosis, type LiveDiagnosis } from '../doctor/useDiagnosis.ts';
import { useHost } from '../host.ts';
import { usePaths } from '../paths.ts';
import { SupportSummary } from '../support/SupportView.tsx';
import { useSupport } from '../support/useSupport.ts';

// The worst come first, so nothing that needs attention hides behind the rest.
const PAGE = 100;

export default function InstalledPage() {
  const { activeNamespace } = useHost();
  return <Installed key={activeNamespace} namespace={activeNamespace} />;
}

function Installed({ namespace }: { namespace?: string }) {
  const paths = usePaths();
  const live = useDiagnosis({ namespace, beyondOperators: false }, (base) =>
    base.list(Csvs).some(({ metadata }) => consolePluginsOf(metadata).length > 0) ? [CONSOLE_QUERY] : [],
  );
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

interface Row extends OperatorName {
  title: string;
  runsIn: string;
  watches: string;
  version?: string;
  provides: string[];
  plugins: { name: string; isOn: boolean }[];
  status: Verdict;
}

function rowsOf({
  snapshot,
  operators,
  extensions,
}: Pick<LiveDiagnosis, 'snapshot' | 'operators' | 'extensions'>): Row[] {
  const config = snapshot.get(Consoles, CLUSTER);
  const classic = operators.map(({ namespace, name, title, csv, status }) => ({
    namespace,
    name,
    title,
    status: verdict(status.state, status.message),
    runsIn: namespace,
    version: csv?.spec.version,
    watches: snapshot.list(OperatorGroups, namespace).map(targetsOf).map(describeTargets).join('; '),
    provides: (csv ? publicApisOf(csv) : []).map(({ kind }) => kind),
    plugins: (csv && config ? consolePluginsOf(csv.metadata) : []).map((plugin) => ({
      name: plugin,
      isOn: config?.spec?.plugins?.includes(plugin) ?? false,
    })),
  }));
  const v1 = extensions.map(({ namespace, name, extension, crds, status }) => ({
    namespace,
    name,
    status,
    runsIn: extension.spec.namespace,
    version: extension.status?.install?.bundle.version,
    title: t('{{name}} (OLM v1)', { name }),
    watches: describeTargets(targetsOfExtension(extension)),
    provides: crds.map((crd) => nameOf(crd).split('.')[0] ?? ''),
    plugins: [],
  }));
  return [...classic, ...v1].sort((a, b) => bySeverity(a.status, b.status) || byTitle(a, b));
}

function OperatorList({ snapshot, operators, extensions, diagnosis }: LiveDiagnosis) {
  const paths = usePaths();
  const [params, setParams] = useUrlParams();
  const [shown, setShown] = useState(PAGE);
  const query = params.get('q') ?? '';
  const all = useMemo(() => rowsOf({ snapshot, operators, extensions }), [snapshot, operators, extensions]);
  const supports = useSupport([...operators, ...extensions], snapshot.now);
  const showsSupport = supports.size > 0;
  const ofOlm = <Findings findings={diagnosis.findings.filter(isOfOlmItself)} />;
  if (all.length === 0) {
    return (
      <PageSection hasBodyWrapper={false}>
        {ofOlm}
        <Notice
          title={snapshot.sees(Subscriptions) ? t('No operator is installed') : t('No operator runs here')}
          action={<LinkButton to={paths.catalog}>{t('Browse the catalog')}</LinkButton>}
        />
      </PageSection>
    );
  }
  const matches = all.filter(({ title, name, runsIn }) =>
    `${title} ${name} ${runsIn}`.toLowerCase().includes(query.trim().toLowerCase()),
  );
  const rows = matches.slice(0, shown).map((row) => {
    const support = supports.get(operatorKey(row));
    return {
      // A row that changes its state is made anew: to move it up, React would move all the others down.
      key: `${row.status.state} ${operatorKey(row)}`,
      revision: JSON.stringify([row, showsSupport, support]),
      cells: [
        <Link key="name" to={paths.operator(row)}>
          {row.title}
        </Link>,
        row.runsIn,
        row.watches,
        row.version,
        <StateLabel key="state" state={row.status.state} />,
        <span key="message" className="oh-wrap">
          {sentences(
            row.status.message,
            ...row.plugins.map(({ name, isOn }) =>
              isOn
                ? t('Console plugin {{name}} is on.', { name })
                : t('Console plugin {{name}} is off.', { name }),
            ),
          )}
        </span>,
        <span key="apis" className="oh-wrap">
          {someOf(row.provides, 2)}
        </span>,
        ...(showsSupport ? [support && <SupportSummary key="support" support={support} />] : []),
      ],
    };
  });
  return (
    <PageSection hasBodyWrapper={false}>
      {ofOlm}
      <div className="oh-toolbar">
        <SearchBox
          label={t('Filter operators')}
          placeholder={t('Filter by name or namespace')}
          value={query}
          onChange={(q) => setParams({ q })}
        />
        <span role="status">
          {t('{{count}} operator', { count: matches.length, defaultValue_other: '{{count}} operators' })}
        </span>
      </div>
      <SimpleTable
        label={t('Installed operators')}
        columns={[
          t('Operator'),
          t('Namespace'),
          t('Watches'),
          t('Version'),
          t('Status'),
          t('Details'),
          t('APIs'),
          ...(showsSupport ? [t('Support')] : []),
        ]}
        widths={showsSupport ? [14, 11, 10, 8, 14, 18, 10, 15] : [16, 13, 12, 9, 14, 23, 13]}
        rows={rows}
      />
      <ShowMore hidden={matches.length - shown} onClick={() => setShown(shown + PAGE)} />
    </PageSection>
  );
}
