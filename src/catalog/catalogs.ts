import type { KubeClient } from '../kube/client.ts';
import { keyOf, nameOf, namespaceOf } from '../kube/objects.ts';
import { ApiError, ignoring } from '../kube/transport.ts';
import { catalogKey } from '../model/package.ts';
import { CatalogSources, PackageManifests } from '../olm/kinds.ts';
import type { ClusterCatalog } from '../olm/v1/types.ts';
import { CatalogCache } from './cache.ts';
import { download, partsOf, servingCatalogs, type DownloadedPackage } from './catalogd.ts';
import { listPackages, withPackageServer } from './packageServer.ts';
import type { CatalogReader } from './reader.ts';
import { bothOlms, joinCatalogs, summarize, type PackageSummary } from './summary.ts';

interface Content {
  summaries: PackageSummary[];
  /** catalogd serves a catalog only whole, so its packages are kept too. */
  packages?: Map<string, DownloadedPackage>;
}

interface Selection {
  key: string;
  revision?: string;
  labelSelector?: string;
  /** A bundle can set any label on its package, so this decides what belongs in a shared slice. */
  holds?: (summary: PackageSummary) => boolean;
}

const asItIs = (slice: PackageSummary[]) => slice;

/** One cluster's catalogs, cached. The API server is asked each time whether the caller may list them. */
export class Catalogs {
  private readonly cache = new CatalogCache<Content>();

  readerFor(client: KubeClient): CatalogReader {
    return withPackageServer(client, {
      list: async (namespace) => ({ packages: joinCatalogs(await this.slices(client, namespace)) }),
      read: async (part, ref) => {
        const serving = await servingCatalogs(client).catch(ignoring(404));
        const catalog = serving?.find((found) => nameOf(found) === ref.catalog);
        const found = catalog && (await this.contentOf(client, catalog)).packages?.get(ref.name);
        return found ? partsOf(client, catalog, found, ref.bundle)[part]() : null;
      },
    });
  }

  slices(client: KubeClient, namespace?: string, onSlice = asItIs): Promise<PackageSummary[][]> {
    return bothOlms(this.classicSlices(client, namespace, onSlice), this.v1Slices(client, onSlice));
  }

  /** Undefined where there is no OLM v1, or none for this user. */
  async v1Slices(client: KubeClient, onSlice = asItIs): Promise<PackageSummary[][] | undefined> {
    const catalogs = await servingCatalogs(client).catch(ignoring(403, 404));
    const read = await Promise.allSettled(
      (catalogs ?? []).map(async (catalog) => onSlice((await this.contentOf(client, catalog)).summaries)),
    );
    const readable = read.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
    const [first] = read;
    if (readable.length === 0 && first?.status === 'rejected') throw first.reason;
    return catalogs && readable;
  }

  private async classicSlices(client: KubeClient, namespace: string | undefined, onSlice: typeof asItIs) {
    const [allowed, selections] = await Promise.all([
      client.may({ verb: 'list', kind: PackageManifests, namespace }),
      namespace ? inNamespace(namespace) : inCluster(client),
    ]);
    if (!allowed) {
      throw new ApiError(
        403,
        `You may not list PackageManifests ${namespace ? `in ${namespace}` : 'across the cluster'}.`,
      );
    }
    return Promise.all(
      selections.map(async ({ key, revision, labelSelector, holds = Boolean }) => {
        const load = async () => ({
          summaries: (await listPackages(client, { namespace, labelSelector })).map(summarize).filter(holds),
        });
        return onSlice((await this.cache.read({ key, revision, lags: true, load })).summaries);
      }),
    );
  }

  private contentOf(client: KubeClient, catalog: ClusterCatalog): Promise<Content> {
    return this.cache.read({
      key: catalogKey({ catalog: nameOf(catalog) }),
      revision: [catalog.metadata.uid, catalog.status?.resolvedSource?.image?.ref].join(),
      lags: false,
      async load() {
        const packages = await download(client, catalog);
        return { packages, summaries: [...packages.values()].map(({ offer }) => summarize(offer)) };
      },
    });
  }
}

/** From a namespace, OLM offers that namespace's catalogs and the global ones. */
const inNamespace = (namespace: string): Selection[] => [
  { key: `in ${namespace}`, labelSelector: `catalog-namespace=${namespace}` },
  {
    key: 'global',
    labelSelector: `catalog-namespace!=${namespace}`,
    holds: (summary) => summary.catalogNamespace !== namespace,
  },
];

async function inCluster(client: KubeClient): Promise<Selection[]> {
  const sources = await client.list({ kind: CatalogSources }).catch(ignoring(403));
  // With no source there is still a list to ask for, which shows whether the package server is up.
  if (!sources?.length) return [{ key: 'everything' }];
  return sources.map((source) => ({
    key: keyOf(source),
    labelSelector: `catalog=${nameOf(source)},catalog-namespace=${namespaceOf(source)}`,
    revision: source.metadata.resourceVersion,
  }));
}
