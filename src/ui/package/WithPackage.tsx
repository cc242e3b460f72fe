import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import { catalogKey, type Package } from '../../model/package.ts';
import { parseNamespace } from '../../model/source.ts';
import { t } from '../../text/translate.ts';
import { whereAllowed } from '../cluster/namespaces.ts';
import { LinkButton } from '../components/LinkButton.tsx';
import { PageHeader } from '../components/PageHeader.tsx';
import { CatalogError, Loading, Notice } from '../components/PageStates.tsx';
import { useHost } from '../host.ts';
import { usePaths } from '../paths.ts';

/** Loads the package that the URL names. */
export function WithPackage({ children }: { children: (offer: Package, seenFrom?: string) => ReactNode }) {
  const host = useHost();
  const paths = usePaths();
  const { catalogNamespace = '', catalog = '', name = '' } = useParams();
  const id = { catalogNamespace: parseNamespace(catalogNamespace), catalog, name };
  const { data, error, isPending } = useQuery({
    queryKey: ['package', id, host.knownNamespaces],
    queryFn: () =>
      whereAllowed(host, id.catalogNamespace, (seenFrom) =>
        host.catalogs.read('package', { ...id, seenFrom }),
      ),
  });
  if (data?.result) return children(data.result, data.namespace);
  if (isPending) return <Loading />;
  return (
    <>
      <PageHeader title={name} />
      {error ? (
        <CatalogError error={error} />
      ) : (
        <Notice
          title={t('Catalog {{catalog}} offers no package {{name}}', { catalog: catalogKey(id), name })}
          action={<LinkButton to={paths.catalog}>{t('Browse the catalog')}</LinkButton>}
        />
      )}
    </>
  );
}
