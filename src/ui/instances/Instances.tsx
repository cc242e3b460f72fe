import { Card, CardBody, CardFooter, CardTitle, FormSelect, FormSelectOption } from '@patternfly/react-core';
import { useState } from 'react';
import { Link } from 'react-router';
import { statusWords } from '../../instances/status.ts';
import { resourceNameOf, type Kind } from '../../kube/kinds.ts';
import { keyOf, nameOf, namespaceOf } from '../../kube/objects.ts';
import type { Query } from '../../kube/query.ts';
import type { OfferedApi, Provider } from '../../model/installation.ts';
import { ALL_NAMESPACES } from '../../olm/bundle/installModes.ts';
import { distinct } from '../../text/groupBy.ts';
import { someOf, t } from '../../text/translate.ts';
import { useListableKinds } from '../cluster/useListableKinds.ts';
import { useSnapshot } from '../cluster/useSnapshot.ts';
import { Loading } from '../components/PageStates.tsx';
import { SearchBox } from '../components/inputs/SearchBox.tsx';
import { ShowMore } from '../components/tables/ShowMore.tsx';
import { SimpleTable } from '../components/tables/SimpleTable.tsx';
import { useUrlParams } from '../components/useUrlParams.ts';
import { usePaths } from '../paths.ts';

const PAGE = 100;

interface Props {
  apis: OfferedApi[];
  provider: Provider;
  /** As an OperatorGroup lists them. */
  targets: string[];
}

/** An API that nothing describes goes by its kind. */
export const titled = (apis: OfferedApi[], kinds: Kind[] = []) =>
  apis.map((api) => ({
    ...api,
    title: api.title ?? kinds.find((kind) => resourceNameOf(kind) === api.name)?.kind ?? api.name,
  }));

/** The objects of these APIs in these namespaces, live. */
export function useInstances({ apis, targets }: Omit<Props, 'provider'>) {
  const names = apis.map(({ name }) => name);
  const served = useListableKinds(names.join());
  const kinds = served?.filter((kind) => names.includes(resourceNameOf(kind))) ?? [];
  const everywhere = targets.includes(ALL_NAMESPACES);
  const queries = kinds.flatMap((kind) =>
    everywhere || !kind.namespaced ? [{ kind }] : targets.map((namespace) => ({ kind, namespace })),
  );
  const { snapshot, loading } = useSnapshot(queries);
  return {
    loading: loading || !served,
    kinds,
    instances: kinds.flatMap((kind) =>
      snapshot.list(kind).map((object) => ({ api: resourceNameOf(kind), object })),
    ),
    unread: distinct(
      queries
        .filter((query: Query) => !snapshot.sees(query.kind, query.namespace))
        .map(({ kind }) => kind.kind),
    ),
  };
}

/** A card for each API, and all their instances. */
export function Instances({ apis, provider, targets }: Props) {
  const paths = usePaths();
  const [params, setParams] = useUrlParams();
  const [shown, setShown] = useState(PAGE);
  const { loading, kinds, instances, unread } = useInstances({ apis, targets });
  if (apis.length === 0) return <p>{t('This operator declares no API.')}</p>;
  const [query, only] = [params.get('q') ?? '', params.get('api') ?? ''];
  const matches = instances
    .filter(({ api, object }) => api === (only || api) && keyOf(object).includes(query.trim().toLowerCase()))
    .sort((a, b) => keyOf(a.object).localeCompare(keyOf(b.object)));
  const rows = matches.slice(0, shown).map(({ api, object }) => ({
    key: `${api} ${keyOf(object)}`,
    cells: [
      <Link key="name" to={paths.instance(api, object, provider)}>
        {nameOf(object)}
      </Link>,
      object.kind,
      namespaceOf(object),
      statusWords(object),
      object.metadata.creationTimestamp,
    ],
  }));
  const offered = titled(apis, kinds);
  return (
    <div className="oh-stack">
      <div className="oh-toolbar">
        <SearchBox
          label={t('Filter instances')}
          placeholder={t('Filter by name or namespace')}
          value={query}
          onChange={(q) => setParams({ q })}
        />
        <div>
          <FormSelect aria-label={t('Kind')} value={only} onChange={(_event, api) => setParams({ api })}>
            <FormSelectOption value="" label={t('All kinds')} />
            {offered.map(({ name, title }) => (
              <FormSelectOption key={name} value={name} label={title} />
            ))}
          </FormSelect>
        </div>
      </div>
      {rows.length > 0 ? (
        <SimpleTable
          label={t('Instances')}
          columns={[t('Name'), t('Kind'), t('Namespace'), t('Status'), t('Created')]}
          rows={rows}
        />
      ) : loading ? (
        <Loading />
      ) : (
        <p>{t('No instance was found.')}</p>
      )}
      <ShowMore hidden={matches.length - shown} onClick={() => setShown(shown + PAGE)} />
      {!loading && unread.length > 0 && (
        <p className="oh-subtle">
          {t(
            'These could not be listed everywhere: {{kinds}}. You may lack the right, or their conversion webhook may be down.',
            { kinds: someOf(unread, 6) },
          )}
        </p>
      )}
      <ApiCards apis={offered.filter(({ name }) => name === (only || name))} provider={provider} />
    </div>
  );
}

function ApiCards({ apis, provider }: Omit<Props, 'targets'>) {
  const paths = usePaths();
  return (
    <div className="oh-cards">
      {apis.map(({ name, title, description }) => (
        <Card key={name} isCompact>
          <CardTitle component="h2" className="oh-wrap">
            {title}
          </CardTitle>
          <CardBody>
            <span className="oh-clamped">{description || name}</span>
          </CardBody>
          <CardFooter>
            <Link to={paths.newInstance(name, provider)}>{t('Create {{title}}', { title })}</Link>
          </CardFooter>
        </Card>
      ))}
    </div>
  );
}
