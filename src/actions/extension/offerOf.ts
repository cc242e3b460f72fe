import type { KubeClient } from '../../kube/client.ts';
import { nameOf } from '../../kube/objects.ts';
import { ignoring } from '../../kube/transport.ts';
import type { Csv } from '../../olm/types.ts';
import { targetsOfExtension } from '../../olm/v1/extensions.ts';
import { selectedCatalogs, type Offer } from '../../olm/v1/resolve.ts';
import {
  ClusterCatalogs,
  packageOfExtension,
  type ClusterExtension,
  type OfferParts,
  type ReadOffer,
} from '../../olm/v1/types.ts';

/** Its package in each catalog that it may use, the one of highest priority first. */
export async function offersOfExtension(
  { client, readOffer }: { client: KubeClient; readOffer: ReadOffer },
  extension: ClusterExtension,
): Promise<Offer[]> {
  const catalogs = selectedCatalogs(
    await client.list({ kind: ClusterCatalogs }),
    extension.spec.source.catalog?.selector,
  );
  const name = packageOfExtension(extension);
  const offers = await Promise.all(
    catalogs.map(async (catalog) => {
      const manifest = await readOffer('manifest', { catalog: nameOf(catalog), name }).catch(ignoring(404));
      return manifest ? [{ manifest, priority: catalog.spec.priority ?? 0 }] : [];
    }),
  );
  return offers.flat();
}

/** From the catalog that OLM v1 would prefer, of those that have it. A bundle is the installed one. */
export async function offerOfExtension<Part extends keyof OfferParts>(
  { client, readOffer }: { client: KubeClient; readOffer: ReadOffer },
  extension: ClusterExtension,
  part: Part,
): Promise<OfferParts[Part] | null> {
  const catalogs = selectedCatalogs(
    await client.list({ kind: ClusterCatalogs }),
    extension.spec.source.catalog?.selector,
  );
  const [name, bundle] = [packageOfExtension(extension), extension.status?.install?.bundle.name];
  for (const catalog of catalogs) {
    const found = await readOffer(part, { catalog: nameOf(catalog), name, bundle }).catch(ignoring(404));
    if (found) return found;
  }
  return null;
}

/**
 * OLM v1 creates no CSV, so this is the catalog's, placed as classic OLM would have installed it.
 * Undefined if it cannot be read, as the pages work without it.
 */
export async function csvOfExtension(
  host: Parameters<typeof offerOfExtension>[0],
  extension: ClusterExtension,
): Promise<Csv | undefined> {
  const csv = await offerOfExtension(host, extension, 'csv').catch(() => undefined);
  if (!csv) return undefined;
  const annotations = {
    ...csv.metadata.annotations,
    'olm.targetNamespaces': targetsOfExtension(extension).join(),
  };
  return { ...csv, metadata: { ...csv.metadata, namespace: extension.spec.namespace, annotations } };
}
