import type { KubeClient } from '../../kube/client.ts';
import { nameOf, namespaceOf } from '../../kube/objects.ts';
import { ApiError, ignoring } from '../../kube/transport.ts';
import { summarize, type PackageSummary } from '../../olm/catalogSummary.ts';
import { CatalogSources, PackageManifests } from '../../olm/kinds.ts';

/** A part of the package list that is the same for everyone who may see it. */
interface Slice {
  key: string;
  labelSelector?: string;
  /** A bundle can set any label on its package, so this decides what belongs in a shared slice. */
  holds?: (summary: PackageSummary) => boolean;
  /** Changes when the CatalogSource does. */
  revision?: string;
}

interface Entry {
  packages: Promise<PackageSummary[]>;
  revision?: string;
  revisedAt: number;
  fetchedAt: number;
}

// The package server follows a CatalogSource with a delay, and says nothing when it has caught up.
const SETTLING_MS = 60_000;
const MAX_AGE_MS = { settling: 4000, unwatched: 60_000, settled: 300_000 };

const asItIs = (slice: PackageSummary[]) => slice;

export class CatalogCache {
  private readonly now: () => number;
  private readonly entries = new Map<string, Entry>();

  constructor(now = Date.now) {
    this.now = now;
  }

  /** The caller's right to the list is checked each time, because the cache serves every user. */
  async slices(client: KubeClient, namespace?: string, onSlice = asItIs): Promise<PackageSummary[][]> {
    const [allowed, slices] = await Promise.all([
      client.may({ verb: 'list', kind: PackageManifests, namespace }),
      namespace ? namespaceSlices(namespace) : clusterSlices(client),
    ]);
    if (!allowed) {
      throw new ApiError(
        403,
        `You may not list PackageManifests ${namespace ? `in ${namespace}` : 'across the cluster'}.`,
      );
    }
    this.forgetUnused();
    return Promise.all(slices.map((slice) => this.read(client, namespace, slice).then(onSlice)));
  }

  private read(client: KubeClient, namespace: string | undefined, slice: Slice): Promise<PackageSummary[]> {
    const now = this.now();
    const cached = this.entries.get(slice.key);
    const fetchSlice = async () =>
      (await client.list({ kind: PackageManifests, namespace, labelSelector: slice.labelSelector }))
        .map(summarize)
        .filter(slice.holds ?? Boolean);
    if (!cached || cached.revision !== slice.revision) {
      const revisedAt = cached ? now : now - SETTLING_MS;
      return this.store(slice.key, {
        packages: fetchSlice(),
        revision: slice.revision,
        revisedAt,
        fetchedAt: now,
      });
    }
    if (now - cached.fetchedAt > maxAge(cached)) {
      cached.fetchedAt = now;
      fetchSlice().then(
        (packages) => {
          // Seen from the global namespace, the slice of all other namespaces is empty.
          if (packages.length > 0) cached.packages = Promise.resolve(packages);
          else this.forget(slice.key, cached);
        },
        () => this.forget(slice.key, cached),
      );
    }
    return cached.packages;
  }

  /** Failures and empty slices are cheap to ask for again, and the likeliest to change. */
  private store(key: string, entry: Entry): Promise<PackageSummary[]> {
    this.entries.set(key, entry);
    entry.packages.then(
      (packages) => packages.length > 0 || this.forget(key, entry),
      () => this.forget(key, entry),
    );
    return entry.packages;
  }

  private forget(key: string, entry: Entry): void {
    if (this.entries.get(key) === entry) this.entries.delete(key);
  }

  private forgetUnused(): void {
    const dayAgo = this.now() - 86_400_000;
    for (const [key, entry] of this.entries) if (entry.fetchedAt < dayAgo) this.forget(key, entry);
  }
}

function maxAge({ revision, revisedAt, fetchedAt }: Entry): number {
  if (revision === undefined) return MAX_AGE_MS.unwatched;
  return fetchedAt - revisedAt < SETTLING_MS ? MAX_AGE_MS.settling : MAX_AGE_MS.settled;
}

/** From a namespace, OLM offers that namespace's catalogs and the global ones. */
const namespaceSlices = (namespace: string): Slice[] => [
  { key: `in ${namespace}`, labelSelector: `catalog-namespace=${namespace}` },
  {
    key: 'global',
    labelSelector: `catalog-namespace!=${namespace}`,
    holds: (summary) => summary.catalogNamespace !== namespace,
  },
];

async function clusterSlices(client: KubeClient): Promise<Slice[]> {
  const sources = await client.list({ kind: CatalogSources }).catch(ignoring(403));
  // With no source there is still a list to ask for, which shows whether the package server is up.
  if (!sources?.length) return [{ key: 'everything' }];
  return sources.map((source) => ({
    key: `${namespaceOf(source)}/${nameOf(source)}`,
    labelSelector: `catalog=${nameOf(source)},catalog-namespace=${namespaceOf(source)}`,
    revision: source.metadata.resourceVersion,
  }));
}
