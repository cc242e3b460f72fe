import { Button, PageSection } from '@patternfly/react-core';
import { useMemo } from 'react';
import { applyFacets, FACETS, perFacet } from '../../olm/catalogFacets';
import type { PackageSummary } from '../../olm/catalogSummary';
import { t } from '../../text/translate';
import { useStable } from '../cluster/useSnapshot';
import { PageHeader } from '../components/PageHeader';
import { CatalogError, Loading, Notice } from '../components/PageStates';
import { SearchBox } from '../components/SearchBox';
import { useUrlParams } from '../components/useUrlParams';
import { FacetPanel } from './FacetPanel';
import { TileGrid } from './TileGrid';
import { useCatalog, useIsInstalled, useSearch } from './useCatalog';

export function CatalogPage() {
  const { data, error } = useCatalog();
  const subtitle =
    data && error
      ? t('This list may be out of date: {{message}}', { message: error.message })
      : data?.namespace &&
        t('Operators that can be installed in {{namespace}}.', { namespace: data.namespace });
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
  const [params, setParams] = useUrlParams();
  const query = params.get('q') ?? '';
  const selection = useStable(perFacet((facet) => params.getAll(facet)));
  const isInstalled = useIsInstalled();
  const search = useSearch(packages);
  const { matches, counts } = useMemo(
    () => applyFacets(search.search(query), selection, isInstalled),
    [search, query, selection, isInstalled],
  );

  if (packages.length === 0) {
    return (
      <Notice title={t('No catalog offers any operator')}>
        {t('Add a CatalogSource, and its packages will show here.')}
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
      </div>
      <div className="oh-catalog__results">
        {matches.length > 0 ? (
          <TileGrid packages={matches} seenFrom={seenFrom} isInstalled={isInstalled} />
        ) : (
          <Notice title={t('No operator matches')}>{t('Try other words, or fewer filters.')}</Notice>
        )}
      </div>
      <FacetPanel packages={packages} counts={counts} selection={selection} onChange={setParams} />
    </PageSection>
  );
}
