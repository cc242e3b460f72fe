import { PageSection } from '@patternfly/react-core';
import { useMemo, useState } from 'react';
import { Link } from 'react-router';
import { byTitle } from '../../catalog/summary.ts';
import type { Snapshot } from '../../kube/snapshot.ts';
import { installationKey } from '../../model/installation.ts';
import { bySeverity } from '../../model/state.ts';
import type { Examined } from '../../observer/diagnosis.ts';
import { consolePluginsOf } from '../../olm/bundle/wishes.ts';
import { describeTargets } from '../../olm/classic/operatorGroups.ts';
import { Csvs } from '../../olm/kinds.ts';
import { CLUSTER, CONSOLE_QUERY, Consoles } from '../../olm/openshift/settings.ts';
import { listOf, sentences, someOf, t } from '../../text/translate.ts';
import { Unfinished } from '../actions/Unfinished.tsx';
import { WhenReadable } from '../cluster/WhenReadable.tsx';
import { LinkButton } from '../components/LinkButton.tsx';
import { PageHeader } from '../components/PageHeader.tsx';
import { Notice } from '../components/PageStates.tsx';
import { StateLabel } from '../components/StateLabel.tsx';
import { SearchBox } from '../components/inputs/SearchBox.tsx';
import { ShowMore } from '../components/tables/ShowMore.tsx';
import { SimpleTable } from '../components/tables/SimpleTable.tsx';
import { useUrlParams } from '../components/useUrlParams.ts';
import { Findings, isOfOlmItself } from '../doctor/Findings.tsx';
import { useServing } from '../doctor/useDiagnosis.ts';
import { useHost } from '../host.ts';
import { usePaths } from '../paths.ts';
import { SupportSummary } from '../support/SupportView.tsx';
import { useSupport } from '../support/useSupport.ts';

// The worst come first, so nothing that needs attention hides behind the rest.
const PAGE = 100;

const consoleQueries = (base: Snapshot) =>
  base.list(Csvs).some(({ metadata }) => consolePluginsOf(metadata).length > 0) ? [CONSOLE_QUERY] : [];

export default function InstalledPage() {
  const { activeNamespace } = useHost();
  return <Installed key={activeNamespace} namespace={activeNamespace} />;
}

function Installed({ namespace }: { namespace?: string }) {
  const paths = usePaths();
  const live = useServing(namespace, consoleQueries);
  const onlyIn = namespace ? [namespace] : (live?.onlyIn ?? []);
  const subtitle =
    onlyIn.length > 0 && t('Operators that run in or watch {{namespaces}}.', { namespaces: listOf(onlyIn) });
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
      <WhenReadable live={live}>
        {(diagnosed) => <OperatorList {...diagnosed} isWhole={onlyIn.length === 0} />}
      </WhenReadable>
    </>
  );
}

function OperatorList({ snapshot, installations, findings, isWhole }: Examined & { isWhole: boolean }) {
  const paths = usePaths();
  const [params, setParams] = useUrlParams();
  const [shown, setShown] = useState(PAGE);
  const query = params.get('q') ?? '';
  const all = useMemo(
    () => installations.toSorted((a, b) => bySeverity(a.health, b.health) || byTitle(a, b)),
    [installations],
  );
  const supports = useSupport(installations, snapshot.now);
  const showsSupport = supports.size > 0;
  const ofOlm = <Findings findings={findings.filter(isOfOlmItself)} />;
  if (all.length === 0) {
    return (
      <PageSection hasBodyWrapper={false}>
        {ofOlm}
        <Notice
          title={isWhole ? t('No operator is installed') : t('No operator runs here')}
          action={<LinkButton to={paths.catalog}>{t('Browse the catalog')}</LinkButton>}
        />
      </PageSection>
    );
  }
  const matches = all.filter(({ title, name, namespace }) =>
    `${title} ${name} ${namespace}`.toLowerCase().includes(query.trim().toLowerCase()),
  );
  const config = snapshot.get(Consoles, CLUSTER);
  const rows = matches.slice(0, shown).map((found) => {
    const { title, namespace, targets, version, health, apis, consolePlugins } = found;
    const support = supports.get(installationKey(found));
    const watches = describeTargets(targets);
    const details = sentences(
      health.message,
      ...(config ? consolePlugins : []).map((name) =>
        config?.spec?.plugins?.includes(name)
          ? t('Console plugin {{name}} is on.', { name })
          : t('Console plugin {{name}} is off.', { name }),
      ),
    );
    const provides = someOf(
      apis.map(({ kind, name }) => kind ?? name.slice(0, name.indexOf('.'))),
      2,
    );
    return {
      // A row that changes its state is made anew: to move it up, React would move all the others down.
      key: `${health.state} ${installationKey(found)}`,
      revision: JSON.stringify([title, watches, version, details, provides, showsSupport, support]),
      cells: [
        <Link key="name" to={found.outOfSight ? paths.apisOf(found) : paths.operator(found)}>
          {title}
        </Link>,
        namespace,
        watches,
        version,
        <StateLabel key="state" state={health.state} />,
        <span key="message" className="oh-wrap">
          {details}
        </span>,
        <span key="apis" className="oh-wrap">
          {provides}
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
