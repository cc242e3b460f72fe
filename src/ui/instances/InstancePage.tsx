import { Button, PageSection } from '@patternfly/react-core';
import { lazy, Suspense, useMemo, useState } from 'react';
import { useNavigate, useParams } from 'react-router';
import { backUpInstance } from '../../actions/restore/backup.ts';
import { Dependents } from '../../engine/cascade.ts';
import { rootFieldsOf, type InstanceApi } from '../../instances/describeApi.ts';
import { masked } from '../../instances/passwords.ts';
import { editablePart } from '../../instances/save.ts';
import { hasObjects } from '../../kube/collection.ts';
import type { Kind } from '../../kube/kinds.ts';
import { nameOf, namespaceOf, type Manifest } from '../../kube/objects.ts';
import { toYaml } from '../../kube/yaml.ts';
import { objectId } from '../../review/evidence.ts';
import { someOf, t } from '../../text/translate.ts';
import { ActionDialog } from '../actions/ActionDialog.tsx';
import { BackupButton } from '../actions/removalParts.tsx';
import { useOnce } from '../actions/useOnce.ts';
import { useSnapshot } from '../cluster/useSnapshot.ts';
import { useDialog } from '../components/DialogLayer.tsx';
import { ObjectLink } from '../components/ObjectLink.tsx';
import { PageHeader } from '../components/PageHeader.tsx';
import { Crashed, Loading, Notice, Unreadable } from '../components/PageStates.tsx';
import { Trail } from '../components/Trail.tsx';
import { UrlTabs } from '../components/UrlTabs.tsx';
import { YamlView } from '../components/YamlView.tsx';
import { EventTable } from '../components/tables/EventTable.tsx';
import { SimpleTable } from '../components/tables/SimpleTable.tsx';
import { NO_NAMESPACE } from '../paths.ts';
import { InstanceOverview } from './InstanceOverview.tsx';
import { WithApi, type ApiPage } from './WithApi.tsx';

const InstanceEditor = lazy(async () => ({ default: (await import('./InstanceEditor.tsx')).InstanceEditor }));

export default function InstancePage() {
  const { namespace = '', name = '' } = useParams();
  return (
    <WithApi>
      {(page) => (
        <Instance
          key={`${namespace}/${name}`}
          page={page}
          namespace={namespace === NO_NAMESPACE ? undefined : namespace}
          name={name}
        />
      )}
    </WithApi>
  );
}

function Instance({
  page: { api, trail, listPath },
  namespace,
  name,
}: {
  page: ApiPage;
  namespace?: string;
  name: string;
}) {
  const navigate = useNavigate();
  const showDialog = useDialog();
  const [editing, setEditing] = useState(false);
  const { kind } = api;
  const { snapshot, loading, main } = useSnapshot([{ kind, namespace, name }]);
  const object = snapshot.get(kind, name, namespace);
  const remove = (doomed: Manifest) =>
    showDialog((close) => (
      <RemovalDialog
        kind={kind}
        object={doomed}
        onClose={(done) => {
          close();
          if (done) void navigate(listPath);
        }}
      />
    ));
  const actions = editing ? (
    <Button variant="link" onClick={() => setEditing(false)}>
      {t('Cancel')}
    </Button>
  ) : (
    object && (
      <>
        <Button variant="secondary" onClick={() => setEditing(true)}>
          {t('Edit')}
        </Button>
        <Button variant="secondary" isDanger onClick={() => remove(object)}>
          {t('Delete')}
        </Button>
      </>
    )
  );
  return (
    <>
      <PageHeader
        title={name}
        subtitle={[api.title, namespace].filter(Boolean).join(' · ')}
        breadcrumb={<Trail links={trail} current={name} />}
        actions={actions}
      />
      <PageSection hasBodyWrapper={false}>
        {editing ? (
          <Editor api={api} name={name} namespace={namespace} onSaved={() => setEditing(false)} />
        ) : object ? (
          <InstanceTabs api={api} object={object} />
        ) : loading ? (
          <Loading />
        ) : hasObjects(main) || main.state === 'absent' ? (
          <Notice title={t('There is no such {{kind}}', { kind: kind.kind })} />
        ) : (
          <Unreadable collection={main} />
        )}
      </PageSection>
    </>
  );
}

/** It begins from the object as the API server has it now, which a watch can lag behind. */
function Editor({
  api,
  name,
  namespace,
  onSaved,
}: {
  api: InstanceApi;
  name: string;
  namespace?: string;
  onSaved: () => void;
}) {
  const { data: live, error } = useOnce(
    async (client) => (await client.find(api.kind, name, namespace)) ?? null,
  );
  if (live === null) return <Notice title={t('There is no such {{kind}}', { kind: api.kind.kind })} />;
  if (!live) return error ? <Crashed error={error} /> : <Loading />;
  return (
    <Suspense fallback={<Loading />}>
      <InstanceEditor api={api} live={live} initial={editablePart(live)} onSaved={onSaved} />
    </Suspense>
  );
}

function InstanceTabs({ api, object }: { api: InstanceApi; object: Manifest }) {
  const shown = useMemo(
    () =>
      masked({ ...object, metadata: { ...object.metadata, managedFields: undefined } }, rootFieldsOf(api))
        .object,
    [api, object],
  );
  return (
    <div>
      <UrlTabs
        tabs={[
          {
            key: 'overview',
            title: t('Overview'),
            content: <InstanceOverview object={shown} description={api.description} />,
          },
          { key: 'related', title: t('Related objects'), content: <RelatedObjects object={object} /> },
          {
            key: 'events',
            title: t('Events'),
            content: (
              <EventTable
                namespace={object.metadata.namespace ?? 'default'}
                isAbout={({ uid }) => uid === object.metadata.uid}
              />
            ),
          },
          { key: 'yaml', title: t('YAML'), content: <YamlView yaml={toYaml(shown)} /> },
        ]}
      />
    </div>
  );
}

function RelatedObjects({ object }: { object: Manifest }) {
  const { data, error } = useOnce((client) => new Dependents(client).of([object]));
  if (!data) return error ? <p>{error.message}</p> : <Loading />;
  const rows = data.objects.map(({ object: owned }) => ({
    key: objectId(owned) + namespaceOf(owned),
    cells: [
      owned.kind,
      <ObjectLink key="name" object={owned} />,
      namespaceOf(owned),
      owned.metadata.creationTimestamp,
    ],
  }));
  return (
    <div className="oh-stack">
      {rows.length > 0 ? (
        <SimpleTable
          label={t('Related objects')}
          columns={[t('Kind'), t('Name'), t('Namespace'), t('Created')]}
          rows={rows}
        />
      ) : (
        <p>{t('It owns nothing.')}</p>
      )}
      {data.unread.length > 0 && (
        <p className="oh-subtle">{t('Could not be read: {{what}}.', { what: someOf(data.unread, 6) })}</p>
      )}
    </div>
  );
}

function RemovalDialog({
  kind,
  object,
  onClose,
}: {
  kind: Kind;
  object: Manifest;
  onClose: (done: boolean) => void;
}) {
  const { namespace, name, uid } = object.metadata;
  return (
    <ActionDialog
      title={t('Delete {{object}}?', { object: objectId(object) })}
      verb={t('Delete')}
      danger
      request={{ action: 'delete-instance', kind, namespace, name, uid }}
      onClose={onClose}
    >
      <BackupButton name={nameOf(object)} take={(cluster) => backUpInstance(cluster, kind, object)} />
    </ActionDialog>
  );
}
