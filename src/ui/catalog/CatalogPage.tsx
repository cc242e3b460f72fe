import { Button, PageSection } from '@patternfly/react-core';
import { useMemo } from 'react';
import { Link } from 'react-router';
import { applyFacets, FACETS, perFacet } from '../../catalog/facets.ts';
import type { PackageSummary } from '../../catalog/summary.ts';
import { ApiServices } from '../../kube/kinds.ts';
import { conditionOf } from '../../kube/objects.ts';
import { PACKAGE_API, PACKAGE_API_QUERY } from '../../olm/kinds.ts';
import { sentences, t } from '../../text/translate.ts';
import { useSnapshot, useStable } from '../cluster/useSnapshot.ts';
import { PageHeader } from '../components/PageHeader.tsx';
import { CatalogError, Loading, Notice } from '../components/PageStates.tsx';
import { SearchBox } from '../components/inputs/SearchBox.tsx';
import { useUrlParams } from '../components/useUrlParams.ts';
import { usePaths } from '../paths.ts';
import { FacetPanel } from './FacetPanel.tsx';
import { TileGrid } from './TileGrid.tsx';
import { useCatalog, useSearch } from './useCatalog.ts';
import { useListings } from './useListings.ts';

export function CatalogPage() {
  const { data, error } = useCatalog();
  // The server goes on serving what it last read.
  const api = useSnapshot([PACKAGE_API_QUERY]).snapshot.get(ApiServices, PACKAGE_API);
  const problem =
    error?.message ??
    (api && conditionOf(api, 'Available')?.status === 'False'
      ? t("OLM's package server does not answer")
      : undefined);
  const subtitle =
    data &&
    sentences(
      problem && t('This list may be out of date: {{message}}', { message: problem }),
      data.result.partial && t('More catalogs are on their way.'),
      !problem &&
        data.namespace &&
        t('Operators that can be installed in {{namespace}}.', { namespace: data.namespace }),
    );
  return (
    <>
      <PageHeader title={t('Operator catalog')} subtitle={subtitle} />
      {data ? (
        <Catalog packages={data.result.packages} seenFrom={data.namespace} />
      ) : error ? (
        <CatalogError error={error} />
      ) : (
        <Loading />
      )}
    </>
  );
}

function Catalog({ packages, seenFrom }: { packages: PackageSummary[]; seenFrom?: string }) {
  const paths = usePaths();
  const [params, setParams] = useUrlParams();
  const query = params.get('q') ?? '';
  const selection = useStable(perFacet((facet) => params.getAll(facet)));
  const showsAll = params.has('all');
  const { listings, hidden, isInstalled, installsOf } = useListings(packages, showsAll);
  const search = useSearch(listings);
  const { matches, counts } = useMemo(
    () => applyFacets(search.search(query), selection, isInstalled),
    [search, query, selection, isInstalled],
  );

  if (packages.length === 0) {
    return (
      <Notice title={t('No catalog offers any operator')}>
        <Link to={paths.sources}>{t('Add a source, and its packages will show here.')}</Link>
      </Notice>
    );
  }
  const clear = (query !== '' || FACETS.some((facet) => params.has(facet))) && (
    <Button variant="link" isInline onClick={() => setParams({ q: '', ...perFacet(() => '') })}>
      {t('Clear all filters')}
    </Button>
  );
  return (
    <PageSection hasBodyWrapper={false} className="oh-catalog">
      <div className="oh-catalog__search oh-toolbar">
        <SearchBox
          label={t('Search operators')}
          placeholder={t('Search by name, API, keyword or provider')}
          value={query}
          autoFocus
          onChange={(q) => setParams({ q })}
        />
        <span role="status">
          {t('{{count}} operator', { count: matches.length, defaultValue_other: '{{count}} operators' })}
        </span>
        {clear}
        {hidden > 0 && (
          <Button variant="link" isInline onClick={() => setParams({ all: showsAll ? '' : 'yes' })}>
            {showsAll
              ? t('Hide the {{hidden}} that are not for this cluster, or not for use alone', { hidden })
              : t('Show {{hidden}} hidden', { hidden })}
          </Button>
        )}
      </div>
      <div className="oh-catalog__results">
        {matches.length > 0 ? (
          <TileGrid
            packages={matches}
            query={query}
            seenFrom={seenFrom}
            sources={selection.source}
            installsOf={installsOf}
          />
        ) : (
          <Notice title={t('No operator matches')}>{t('Try other words, or fewer filters.')}</Notice>
        )}
      </div>
      <FacetPanel packages={packages} counts={counts} selection={selection} onChange={setParams} />
    </PageSection>
  );
}
