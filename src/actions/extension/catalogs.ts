import type { KubeClient } from '../../kube/client.ts';
import { Services } from '../../kube/kinds.ts';
import { nameOf, trueCondition, type LabelSelector } from '../../kube/objects.ts';
import { resourcePath } from '../../kube/query.ts';
import { ApiError, expectOk, ignoring } from '../../kube/transport.ts';
import { linesOf } from '../../kube/watch.ts';
import { summarize, type PackageSummary } from '../../olm/catalogSummary.ts';
import { catalogDocument } from '../../olm/fileCatalog.ts';
import type { Csv, PackageManifest } from '../../olm/types.ts';
import { CatalogIndex, csvOfBundle, type IndexedPackage } from '../../olm/v1/catalogIndex.ts';
import { selectedCatalogs } from '../../olm/v1/resolve.ts';
import { ClusterCatalogs, type ClusterCatalog, type OfferName, type OfferParts } from '../../olm/v1/types.ts';
import { jsonOrUndefined } from '../../text/json.ts';
import { t } from '../../text/translate.ts';

const DOWNLOAD_TIMEOUT_MS = 300_000;
const IMAGE_TYPE = /^image\/[\w.+-]+$/;

interface Content {
  packages: Map<string, IndexedPackage>;
  summaries: PackageSummary[];
  /** The one last asked for of each package, which is the installed one. */
  bundles: Map<string, { bundle: string; csv: Promise<Csv | null> }>;
}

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

async function download(client: KubeClient, catalog: ClusterCatalog): Promise<Content> {
  const index = new CatalogIndex();
  const response = await expectOk(
    client.transport(`${contentPath(catalog)}/all`, { signal: AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS) }),
  );
  for await (const line of linesOf(response)) index.add(line);
  const packages = index.finish(nameOf(catalog));
  return {
    packages,
    bundles: new Map(),
    summaries: [...packages.values()].map(({ manifest }) => summarize(manifest)),
  };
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

/** What catalogd serves, read once for each unpacked image. It is handed only to callers who may list ClusterCatalogs. */
export class ClusterCatalogCache {
  private readonly contents = new Map<string, { revision: string; content: Promise<Content> }>();

  /** Undefined where there is no OLM v1, or none for this user. */
  async summaries(
    client: KubeClient,
    onSlice = (slice: PackageSummary[]) => slice,
  ): Promise<PackageSummary[][] | undefined> {
    const catalogs = await this.serving(client).catch(ignoring(403, 404));
    const read = await Promise.allSettled(
      (catalogs ?? []).map(async (catalog) => onSlice((await this.contentOf(client, catalog)).summaries)),
    );
    const readable = read.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
    const [first] = read;
    if (readable.length === 0 && first?.status === 'rejected') throw first.reason;
    return catalogs && readable;
  }

  /** From each catalog that has the package, the one of highest priority first. */
  async offers(client: KubeClient, name: string, selector?: LabelSelector): Promise<PackageManifest[]> {
    const catalogs = selectedCatalogs(await this.serving(client), selector);
    const contents = await Promise.all(catalogs.map((catalog) => this.contentOf(client, catalog)));
    return contents.flatMap(({ packages }) => packages.get(name)?.manifest ?? []);
  }

  async read<Part extends keyof OfferParts>(
    client: KubeClient,
    part: Part,
    offer: OfferName,
  ): Promise<OfferParts[Part]> {
    const { name, bundle } = offer;
    const catalog = (await this.serving(client)).find((found) => nameOf(found) === offer.catalog);
    const content = catalog && (await this.contentOf(client, catalog));
    const found = content?.packages.get(name);
    if (!catalog || !content || !found)
      throw new ApiError(
        404,
        t('Catalog {{catalog}} offers no package {{name}}', { catalog: offer.catalog, name }),
      );

    const { manifest, lifecycle = null, icon: { mediatype = '', base64data = '' } = {} } = found;
    const readers: { [Each in keyof OfferParts]: () => OfferParts[Each] | Promise<OfferParts[Each]> } = {
      manifest: () => manifest,
      lifecycle: () => lifecycle,
      icon: () => (IMAGE_TYPE.test(mediatype) && base64data ? `data:${mediatype};base64,${base64data}` : ''),
      csv() {
        if (
          !bundle ||
          !manifest.status.channels.some(({ entries }) => entries?.some((entry) => entry.name === bundle))
        )
          return null;
        const known = content.bundles.get(name);
        if (known?.bundle === bundle) return known.csv;
        const csv = downloadCsv(client, catalog, name, bundle);
        content.bundles.set(name, { bundle, csv });
        csv.catch(() => content.bundles.delete(name));
        return csv;
      },
    };
    return readers[part]();
  }

  private async serving(client: KubeClient): Promise<ClusterCatalog[]> {
    const catalogs = (await client.list({ kind: ClusterCatalogs })).filter(
      (catalog) => trueCondition(catalog, 'Serving') && catalog.spec.availabilityMode !== 'Unavailable',
    );
    for (const name of this.contents.keys())
      if (!catalogs.some((catalog) => nameOf(catalog) === name)) this.contents.delete(name);
    return catalogs;
  }

  private contentOf(client: KubeClient, catalog: ClusterCatalog): Promise<Content> {
    const name = nameOf(catalog);
    const revision = [catalog.metadata.uid, catalog.status?.resolvedSource?.image?.ref].join();
    const known = this.contents.get(name);
    if (known?.revision === revision) return known.content;
    const entry = { revision, content: download(client, catalog) };
    this.contents.set(name, entry);
    entry.content.catch(() => this.contents.get(name) === entry && this.contents.delete(name));
    return entry.content;
  }
}
