import { Button, PageSection, Switch, Title } from '@patternfly/react-core';
import { useMemo } from 'react';
import { Link } from 'react-router';
import { byTitle } from '../../catalog/summary.ts';
import { GLOBAL_CATALOG_NAMESPACES } from '../../doctor/queries.ts';
import { hasObjects } from '../../kube/collection.ts';
import type { Snapshot } from '../../kube/snapshot.ts';
import { catalogKey } from '../../model/package.ts';
import { sourceKey, spellNamespace, type Source } from '../../model/source.ts';
import { bySeverity } from '../../model/state.ts';
import { CatalogSources, Subscriptions } from '../../olm/kinds.ts';
import { CLUSTER, MARKETPLACE, OperatorHubs, type OperatorHubConfig } from '../../olm/openshift/settings.ts';
import { adapterOf, sourceOf } from '../../olm/sourceAdapters.ts';
import { SOURCE_QUERIES, sourceObjects } from '../../olm/sources.ts';
import { ClusterCatalogs, ClusterExtensions } from '../../olm/v1/types.ts';
import { groupBy } from '../../text/groupBy.ts';
import { sentences, t } from '../../text/translate.ts';
import { ActionDialog } from '../actions/ActionDialog.tsx';
import { useCatalog } from '../catalog/useCatalog.ts';
import { useSnapshot } from '../cluster/useSnapshot.ts';
import { useDialog } from '../components/DialogLayer.tsx';
import { PageHeader } from '../components/PageHeader.tsx';
import { Loading, Notice, Unreadable } from '../components/PageStates.tsx';
import { StateLabel } from '../components/StateLabel.tsx';
import { SimpleTable } from '../components/tables/SimpleTable.tsx';
import { useHost } from '../host.ts';
import { usePaths } from '../paths.ts';
import { SourceDialog, type Homes } from './SourceDialog.tsx';

export default function SourcesPage() {
  const showDialog = useDialog();
  const { activeNamespace } = useHost();
  const live = useSnapshot([
    ...SOURCE_QUERIES,
    ...GLOBAL_CATALOG_NAMESPACES.map((namespace) => ({ kind: CatalogSources, namespace })),
    { kind: OperatorHubs, name: CLUSTER },
    { kind: Subscriptions },
    { kind: ClusterExtensions },
  ]);
  const { snapshot } = live;
  const hub = snapshot.get(OperatorHubs, CLUSTER);
  const hasClassic = live.main.state !== 'absent';
  const global = hub
    ? MARKETPLACE
    : (GLOBAL_CATALOG_NAMESPACES.find((namespace) => snapshot.list(CatalogSources, namespace).length > 0) ??
      'olm');
  const homes = { global: hasClassic ? global : undefined, hasV1: snapshot.sees(ClusterCatalogs) };
  const sources = sourceObjects(snapshot)
    .map(sourceOf)
    .map((source) => ({ ...source, title: source.displayName || source.name }))
    .filter(({ namespace }) => !activeNamespace || [activeNamespace, global, undefined].includes(namespace))
    .sort((a, b) => bySeverity(a, b) || byTitle(a, b));
  const add = (
    <Button
      isDisabled={live.loading}
      onClick={() => showDialog((close) => <SourceDialog homes={homes} onClose={close} />)}
    >
      {t('Add a source')}
    </Button>
  );
  return (
    <>
      <PageHeader
        title={t('Sources')}
        subtitle={t('The catalogs that operators are installed from.')}
        actions={add}
      />
      <PageSection hasBodyWrapper={false}>
        {live.loading ? (
          <Loading />
        ) : sources.length > 0 ? (
          <SourceTable sources={sources} homes={homes} snapshot={snapshot} hub={hub} />
        ) : hasObjects(live.main) || homes.hasV1 || live.onlyIn ? (
          <Notice title={t('There is no catalog')} />
        ) : (
          <Unreadable collection={live.main} />
        )}
        {hub && <DefaultSources hub={hub} />}
      </PageSection>
    </>
  );
}

interface TableProps {
  sources: (Source & { title: string })[];
  homes: Homes;
  snapshot: Snapshot;
  hub?: OperatorHubConfig;
}

function SourceTable({ sources, homes, snapshot, hub }: TableProps) {
  const paths = usePaths();
  const packages = useCatalog().data?.result.packages;
  const counts = useMemo(() => packages && groupBy(packages, catalogKey), [packages]);
  const rows = sources.map((source) => {
    const { namespace, name, title, location, state, detail, priority, lastPoll, pollMinutes } = source;
    const key = sourceKey(source);
    const isDefault = namespace === MARKETPLACE && hub?.status?.sources?.some((found) => found.name === name);
    return {
      key,
      cells: [
        <div key="name" className="oh-wrap">
          <strong>{title}</strong> {title !== name && name}
          <div className="oh-subtle">{location}</div>
        </div>,
        namespace === undefined ? t('OLM v1') : namespace === homes.global ? t('All namespaces') : namespace,
        <div key="state" className="oh-wrap">
          <StateLabel state={state} /> {state !== 'ready' && <div className="oh-subtle">{detail}</div>}
        </div>,
        counts && (
          <Link key="packages" to={`${paths.catalog}?${new URLSearchParams({ source: key }).toString()}`}>
            {counts.get(key)?.length ?? 0}
          </Link>
        ),
        adapterOf(source).dependentsOf(source, snapshot).length,
        priority,
        sentences(
          lastPoll,
          pollMinutes === undefined
            ? !lastPoll && t('Not polled')
            : t('(every {{minutes}} min)', { minutes: pollMinutes }),
        ),
        isDefault ? (
          <span key="actions" className="oh-subtle">
            {t("OpenShift's own")}
          </span>
        ) : (
          <SourceActions key="actions" source={source} homes={homes} />
        ),
      ],
    };
  });
  return (
    <SimpleTable
      label={t('Sources')}
      columns={[
        t('Catalog'),
        t('For'),
        t('Health'),
        t('Packages'),
        t('Used by'),
        t('Priority'),
        t('Last poll'),
        t('Actions'),
      ]}
      rows={rows}
    />
  );
}

function SourceActions({ source, homes }: { source: Source; homes: Homes }) {
  const showDialog = useDialog();
  const { name, enabled: isOn } = source;
  const namespace = spellNamespace(source.namespace);
  const switching = isOn ? t('Switch {{name}} off', { name }) : t('Switch {{name}} on', { name });
  const action = (text: string, label: string, render: Parameters<typeof showDialog>[0]) => (
    <Button variant="link" isInline aria-label={label} onClick={() => showDialog(render)}>
      {text}
    </Button>
  );
  return (
    <div className="oh-buttons">
      {action(t('Edit'), t('Edit {{name}}', { name }), (close) => (
        <SourceDialog source={source} homes={homes} onClose={close} />
      ))}
      {isOn !== undefined &&
        action(isOn ? t('Off') : t('On'), switching, (close) => (
          <ActionDialog
            title={switching}
            verb={t('Change')}
            request={{ action: 'switch-source', namespace, name, enabled: !isOn }}
            onClose={close}
          />
        ))}
      {action(t('Remove'), t('Remove {{name}}', { name }), (close) => (
        <ActionDialog
          title={t('Remove {{name}}', { name })}
          verb={t('Remove')}
          danger
          request={{ action: 'remove-source', namespace, name }}
          onClose={close}
        />
      ))}
    </div>
  );
}

function DefaultSources({ hub }: { hub: OperatorHubConfig }) {
  const showDialog = useDialog();
  const { sources: chosen = [], disableAllDefaultSources = false } = hub.spec ?? {};
  const toggle = (name: string, enabled: boolean) =>
    showDialog((close) => (
      <ActionDialog
        title={name}
        verb={t('Change')}
        request={{ action: 'switch-source', namespace: MARKETPLACE, name, enabled }}
        onClose={close}
      />
    ));
  return (
    <section className="oh-checks" aria-label={t("OpenShift's default sources")}>
      <Title headingLevel="h2">{t("OpenShift's default sources")}</Title>
      {hub.status?.sources?.map(({ name }) => {
        const own = chosen.find((source) => source.name === name);
        return (
          <div key={name}>
            <Switch
              id={`default-${name}`}
              label={name}
              isChecked={!(own ? own.disabled : disableAllDefaultSources)}
              onChange={(_event, enabled) => toggle(name, enabled)}
            />
          </div>
        );
      })}
    </section>
  );
}
