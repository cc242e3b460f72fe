import pLimit from 'p-limit';
import type { KubeClient } from '../kube/client.ts';
import { queryKey } from '../kube/collectionStore.ts';
import { listableKinds } from '../kube/discovery.ts';
import {
  ApiServices,
  ClusterRoleBindings,
  ClusterRoles,
  Crds,
  Namespaces,
  resourceNameOf,
  WEBHOOK_KINDS,
  type Kind,
} from '../kube/kinds.ts';
import { nameOf, namespaceOf, type KubeObject } from '../kube/objects.ts';
import type { Query } from '../kube/query.ts';
import { ApiError, hasCode } from '../kube/transport.ts';
import { COPIED_FROM } from '../olm/classic/csv.ts';
import { Csvs } from '../olm/kinds.ts';
import { objectId } from '../review/evidence.ts';
import { distinct, groupBy } from '../text/groupBy.ts';
import { uidOf, type Doomed } from './plan.ts';
import { holdsData } from './worth.ts';

/** All that goes when some objects are deleted, and the kinds that could not be searched. */
export interface Cascade {
  objects: Doomed[];
  unread: string[];
}

// A CSV cannot own these, so OLM finds them by label.
const LABELLED = [ClusterRoles, ClusterRoleBindings, ...WEBHOOK_KINDS, ApiServices];
// Large or made on request, and never owned.
const SKIPPED = ['Event', 'PackageManifest', 'PodMetrics', 'NodeMetrics', 'ComponentStatus', 'Project'];
// With more, one list of the whole cluster is quicker.
const MOST_NAMESPACES = 5;
const LISTS_AT_ONCE = 16;

/** Answers "what goes if these go". It lists each kind once, so make a new one for each proposal. */
export class Dependents {
  private readonly client: KubeClient;
  private readonly lists = new Map<string, Promise<Doomed[] | undefined>>();
  private readonly limit = pLimit(LISTS_AT_ONCE);
  private kinds?: Promise<Kind[]>;

  constructor(client: KubeClient) {
    this.client = client;
  }

  /** Owners come before what they own. `spared` are the UIDs of objects that will have lost their owners by then. */
  async of(owners: KubeObject[], spared: ReadonlySet<string> = new Set()): Promise<Cascade> {
    if (owners.length === 0) return { objects: [], unread: [] };
    const unread = new Set<string>();
    const read = async (kind: Kind, namespace?: string, labelSelector?: string) => {
      const found = await this.list(kind, namespace, labelSelector);
      if (!found) unread.add(kind.kind);
      return found ?? [];
    };
    const kinds = await (this.kinds ??= listableKinds(this.client));
    // An owner in a namespace owns only there. One without can own anything, namespaces and CRDs too.
    const homes = distinct(owners.map(namespaceOf));
    const isClusterWide = homes.includes('');
    const namespaces = isClusterWide || homes.length > MOST_NAMESPACES ? [undefined] : homes;

    // What goes may include further CSVs, as where one operator owns another.
    for (let csvs = owners.filter(isCsv); ;) {
      const searches = csvs.flatMap((csv) =>
        LABELLED.map((kind) =>
          read(kind, undefined, `olm.owner.namespace=${namespaceOf(csv)},olm.owner=${nameOf(csv)}`),
        ),
      );
      const labelled = (await Promise.all(searches)).flat();
      // A CSV's ClusterRoles could own anything too, but are worth only the search for data outside namespaces.
      const isSearched = (kind: Kind) =>
        kind.namespaced || isClusterWide || (labelled.length > 0 && holdsData({ kind }));
      const candidates = await Promise.all(
        kinds
          .filter((kind) => isSearched(kind) && !SKIPPED.includes(kind.kind))
          .flatMap((kind) =>
            (kind.namespaced ? namespaces : [undefined]).map((namespace) =>
              read(kind, namespace, isCsv(kind) ? `!${COPIED_FROM}` : undefined),
            ),
          ),
      );
      const found = collected(
        candidates.flat(),
        [...owners, ...labelled.map(({ object }) => object)],
        spared,
      );
      const allCsvs = [...owners, ...found.map(({ object }) => object)].filter(isCsv);
      if (allCsvs.length <= csvs.length)
        return { objects: [...found, ...labelled], unread: [...unread].sort() };
      csvs = allCsvs;
    }
  }

  /** Undefined if the API server will not list it. With no answer at all, nothing can be said of any kind. */
  private list(kind: Kind, namespace?: string, labelSelector?: string): Promise<Doomed[] | undefined> {
    const query: Query = { kind, namespace, labelSelector, view: 'metadata' };
    const listing =
      this.lists.get(queryKey(query)) ??
      this.limit(() => this.client.list(query)).then(
        (objects) => objects.map((object) => ({ kind, object })),
        (error: unknown) => {
          if (!(error instanceof ApiError)) throw error;
          return hasCode(error, 404, 405) ? [] : undefined;
        },
      );
    this.lists.set(queryKey(query), listing);
    return listing;
  }
}

const isCsv = ({ kind }: { kind: string }) => kind === Csvs.kind;

/**
 * The garbage collector takes an object once none of its owners is left; one that we cannot see counts as gone.
 * A namespace takes all that is in it, and a CRD all of its kind.
 */
function collected(candidates: Doomed[], owners: KubeObject[], spared: ReadonlySet<string>): Doomed[] {
  const ownersOf = ({ object }: Doomed) => (object.metadata.ownerReferences ?? []).map(({ uid }) => uid);
  const present = new Set(candidates.map(({ object }) => uidOf(object)));
  const owned = groupBy(candidates, ownersOf);
  const held = groupBy(candidates, ({ kind, object }) => [
    `${Namespaces.kind} ${namespaceOf(object)}`,
    `${Crds.kind} ${resourceNameOf(kind)}`,
  ]);

  const going = new Map(owners.map((owner) => [uidOf(owner), owner]));
  const isOrphan = (candidate: Doomed) =>
    !spared.has(uidOf(candidate.object)) &&
    ownersOf(candidate).every((uid) => going.has(uid) || !present.has(uid));
  const found: Doomed[] = [];
  // A map's iterator also meets what is added on the way.
  for (const [uid, object] of going) {
    for (const next of [...(owned.get(uid)?.filter(isOrphan) ?? []), ...(held.get(objectId(object)) ?? [])]) {
      if (going.has(uidOf(next.object))) continue;
      going.set(uidOf(next.object), next.object);
      found.push(next);
    }
  }
  return found;
}
