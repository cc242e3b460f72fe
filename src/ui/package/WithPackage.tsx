import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import { ignoring } from '../../kube/transport.ts';
import { PackageManifests } from '../../olm/kinds.ts';
import { catalogKey, idOf, packageKey } from '../../olm/packages.ts';
import type { PackageManifest } from '../../olm/types.ts';
import { isV1 } from '../../olm/v1/types.ts';
import { t } from '../../text/translate.ts';
import { whereAllowed } from '../cluster/namespaces.ts';
import { LinkButton } from '../components/LinkButton.tsx';
import { PageHeader } from '../components/PageHeader.tsx';
import { CatalogError, Loading, Notice } from '../components/PageStates.tsx';
import { useHost } from '../host.ts';
import { usePaths } from '../paths.ts';

/** Loads the package that the URL names. */
export function WithPackage({ children }: { children: (manifest: PackageManifest) => ReactNode }) {
  const host = useHost();
  const paths = usePaths();
  const { catalogNamespace = '', catalog = '', name = '' } = useParams();
  const id = { catalogNamespace, catalog, name };
  const { data, error, isPending } = useQuery({
    queryKey: ['package', id, host.knownNamespaces],
    async queryFn() {
      if (isV1(id)) return [(await host.readOffer('manifest', id).catch(ignoring(404))) ?? []].flat();
      // A list, because a GET by name may answer from another catalog.
      return (
        await whereAllowed(host, catalogNamespace, (namespace) =>
          host.client.list({ kind: PackageManifests, namespace, name }),
        )
      ).result;
    },
  });
  const manifest = data?.find((found) => packageKey(idOf(found)) === packageKey(id));
  if (manifest) return children(manifest);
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
