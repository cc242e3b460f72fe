import type { KubeClient } from '../kube/client.ts';
import { nameOf, type LabelSelector } from '../kube/objects.ts';
import type { Installation } from '../model/installation.ts';
import { packageKey } from '../model/package.ts';
import { isClassic } from '../olm/classic/installation.ts';
import { subscribedPackage } from '../olm/classic/operators.ts';
import type { Csv } from '../olm/types.ts';
import { isExtension, targetsOfExtension } from '../olm/v1/extensions.ts';
import { selectedCatalogs, type Offer } from '../olm/v1/resolve.ts';
import { ClusterCatalogs, packageOfExtension, type ClusterExtension } from '../olm/v1/types.ts';
import type { CatalogReader, Parts } from './reader.ts';

interface Readers {
  client: KubeClient;
  catalogs: CatalogReader;
}

/** A package in each ClusterCatalog that the selector allows, the one of highest priority first. */
export async function offersOf(
  { client, catalogs }: Readers,
  name: string,
  selector?: LabelSelector,
): Promise<Offer[]> {
  const offers = await Promise.all(
    selectedCatalogs(await client.list({ kind: ClusterCatalogs }), selector).map(async (catalog) => {
      const offer = await catalogs.read('package', { catalog: nameOf(catalog), name });
      return offer ? [{ ...offer, priority: catalog.spec.priority ?? 0 }] : [];
    }),
  );
  return offers.flat();
}

export const offersOfExtension = (readers: Readers, extension: ClusterExtension): Promise<Offer[]> =>
  offersOf(readers, packageOfExtension(extension), extension.spec.source.catalog?.selector);

/** From the catalog that OLM v1 would prefer, of those that have it. A bundle is the installed one. */
export async function offerOfExtension<Part extends keyof Parts>(
  { client, catalogs }: Readers,
  extension: ClusterExtension,
  part: Part,
): Promise<Parts[Part] | null> {
  const all = await client.list({ kind: ClusterCatalogs });
  const [name, bundle] = [packageOfExtension(extension), extension.status?.install?.bundle.name];
  for (const catalog of selectedCatalogs(all, extension.spec.source.catalog?.selector)) {
    const found = await catalogs.read(part, { catalog: nameOf(catalog), name, bundle });
    if (found) return found;
  }
  return null;
}

/** Those with the same key share a lifecycle. Undefined where there is no way to it. */
export function lifecycleReader(readers: Readers, install: Installation) {
  if (isExtension(install)) {
    const { extension } = install;
    return { key: extension.metadata.uid, read: () => offerOfExtension(readers, extension, 'lifecycle') };
  }
  const { classicLifecycle } = readers.catalogs;
  const id = isClassic(install) && install.subscription && subscribedPackage(install.subscription);
  return id && classicLifecycle && { key: packageKey(id), read: () => classicLifecycle(id) };
}

/**
 * OLM v1 creates no CSV, so this is the catalog's, placed as classic OLM would have installed it.
 * Undefined if it cannot be read, as the pages work without it.
 */
export async function csvOfExtension(
  readers: Readers,
  extension: ClusterExtension,
): Promise<Csv | undefined> {
  const csv = await offerOfExtension(readers, extension, 'csv').catch(() => undefined);
  if (!csv) return undefined;
  const annotations = {
    ...csv.metadata.annotations,
    'olm.targetNamespaces': targetsOfExtension(extension).join(),
  };
  return { ...csv, metadata: { ...csv.metadata, namespace: extension.spec.namespace, annotations } };
}
