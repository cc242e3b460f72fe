import type { KubeClient } from '../kube/client.ts';
import { Services } from '../kube/kinds.ts';
import { nameOf, trueCondition } from '../kube/objects.ts';
import { resourcePath } from '../kube/query.ts';
import { expectOk, ignoring } from '../kube/transport.ts';
import { linesOf } from '../kube/watch.ts';
import { catalogDocument } from '../olm/bundle/fileCatalog.ts';
import type { Csv } from '../olm/types.ts';
import { CatalogIndex, csvOfBundle, type IndexedPackage } from '../olm/v1/catalogIndex.ts';
import { ClusterCatalogs, type ClusterCatalog } from '../olm/v1/types.ts';
import { jsonOrUndefined } from '../text/json.ts';
import { t } from '../text/translate.ts';
import type { PartReaders } from './reader.ts';

const DOWNLOAD_TIMEOUT_MS = 300_000;
const IMAGE_TYPE = /^image\/[\w.+-]+$/;

/**
 * Through the API server's proxy to catalogd's Service, so that it needs no other address, certificate or rights
 * than the user's. A status that names anything else is not followed.
 */
function contentPath(catalog: ClusterCatalog): string {
  const base = catalog.status?.urls?.base ?? '';
  const [, scheme, namespace, port = scheme === 'https' ? '443' : '80'] =
    /^(https?):\/\/catalogd-service\.([a-z0-9-]+)\.svc[a-z.]*(?::(\d+))?\//.exec(base) ?? [];
  if (!scheme)
    throw new Error(
      t('ClusterCatalog {{name}} is served from {{base}}, which is not the Service catalogd-service.', {
        name: nameOf(catalog),
        base,
      }),
    );
  return `${resourcePath(Services, namespace)}/${scheme}:catalogd-service:${port}/proxy/catalogs/${encodeURIComponent(nameOf(catalog))}/api/v1`;
}

export const servingCatalogs = async (client: KubeClient): Promise<ClusterCatalog[]> =>
  (await client.list({ kind: ClusterCatalogs })).filter(
    (catalog) => trueCondition(catalog, 'Serving') && catalog.spec.availabilityMode !== 'Unavailable',
  );

export interface DownloadedPackage extends IndexedPackage {
  /** The bundle last asked for, which is the installed one. */
  installed?: { bundle: string; csv: Promise<Csv | null> };
}

export async function download(
  client: KubeClient,
  catalog: ClusterCatalog,
): Promise<Map<string, DownloadedPackage>> {
  const index = new CatalogIndex();
  const response = await expectOk(
    client.transport(`${contentPath(catalog)}/all`, { signal: AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS) }),
  );
  for await (const line of linesOf(response)) index.add(line);
  return index.finish(nameOf(catalog));
}

/** Every bundle's descriptors would be most of a catalog, so one is looked for when it is needed. */
async function downloadCsv(
  client: KubeClient,
  catalog: ClusterCatalog,
  packageName: string,
  bundle: string,
): Promise<Csv | null> {
  const stop = new AbortController();
  const deadline = setTimeout(() => stop.abort(), DOWNLOAD_TIMEOUT_MS);
  const get = (path: string) =>
    expectOk(client.transport(`${contentPath(catalog)}/${path}`, { signal: stop.signal }));
  const filter = new URLSearchParams({ schema: 'olm.bundle', package: packageName, name: bundle });
  try {
    // catalogd filters only where a feature gate is on.
    const response = (await get(`metas?${filter.toString()}`).catch(ignoring(404))) ?? (await get('all'));
    for await (const line of linesOf(response)) {
      const document = line.includes(bundle)
        ? catalogDocument.safeParse(jsonOrUndefined(line)).data
        : undefined;
      if (document?.schema !== 'olm.bundle' || document.name !== bundle || document.package !== packageName)
        continue;
      const csv = csvOfBundle(document);
      return csv ? { ...csv, spec: { ...csv.spec, icon: undefined, install: undefined } } : null;
    }
    return null;
  } finally {
    clearTimeout(deadline);
    stop.abort();
  }
}

export function partsOf(
  client: KubeClient,
  catalog: ClusterCatalog,
  found: DownloadedPackage,
  bundle = '',
): PartReaders {
  const { offer, lifecycle = null, icon: { mediatype = '', base64data } = {} } = found;
  return {
    package: () => offer,
    lifecycle: () => lifecycle,
    icon: () => (IMAGE_TYPE.test(mediatype) && base64data ? `data:${mediatype};base64,${base64data}` : null),
    csv() {
      if (!offer.channels.some(({ entries }) => entries.some(({ name }) => name === bundle))) return null;
      if (found.installed?.bundle !== bundle) {
        found.installed = { bundle, csv: downloadCsv(client, catalog, offer.name, bundle) };
        found.installed.csv.catch(() => delete found.installed);
      }
      return found.installed.csv;
    },
  };
}
