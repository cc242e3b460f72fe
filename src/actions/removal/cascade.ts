import pLimit from 'p-limit';
import type { KubeClient } from '../../kube/client.ts';
import { listableKinds } from '../../kube/discovery.ts';
import {
  ApiServices,
  ClusterRoleBindings,
  ClusterRoles,
  Crds,
  groupOf,
  Namespaces,
  resourceNameOf,
  WEBHOOK_KINDS,
  type Kind,
} from '../../kube/kinds.ts';
import { nameOf, namespaceOf, type KubeObject } from '../../kube/objects.ts';
import { hasCode } from '../../kube/transport.ts';
import { COPIED_FROM } from '../../olm/csv.ts';
import { Csvs } from '../../olm/kinds.ts';
import { objectId } from '../../review/evidence.ts';
import { distinct, groupBy } from '../../text/groupBy.ts';
import type { Doomed } from '../plan.ts';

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

/** An owner in a namespace owns only there. One without can own anything, namespaces and CRDs too. */
export async function readCascade(client: KubeClient, owners: KubeObject[]): Promise<Cascade> {
  if (owners.length === 0) return { objects: [], unread: [] };
  const homes = distinct(owners.map(namespaceOf));
  const isClusterWide = homes.includes('');
  const namespaces = isClusterWide || homes.length > MOST_NAMESPACES ? [undefined] : homes;

  const limit = pLimit(LISTS_AT_ONCE);
  const unread = new Set<string>();
  const read = async (kind: Kind, namespace?: string, labelSelector?: string): Promise<Doomed[]> => {
    const found = await limit(() => client.list({ kind, namespace, labelSelector, view: 'metadata' })).catch(
      (error: unknown) => {
        if (!hasCode(error, 404, 405)) unread.add(kind.kind);
        return [];
      },
    );
    return found.map((object) => ({ kind, object }));
  };

  const searches = owners
    .filter(({ kind }) => kind === Csvs.kind)
    .flatMap((csv) =>
      LABELLED.map((kind) =>
        read(kind, undefined, `olm.owner.namespace=${namespaceOf(csv)},olm.owner=${nameOf(csv)}`),
      ),
    );
  const [kinds, ...ofCsvs] = await Promise.all([listableKinds(client), ...searches]);
  const labelled = ofCsvs.flat();
  // A CSV's ClusterRoles could own anything too, but are worth only the search for data outside namespaces.
  const isSearched = (kind: Kind) =>
    kind.namespaced || isClusterWide || (labelled.length > 0 && holdsData({ kind }));
  const candidates = await Promise.all(
    kinds
      .filter((kind) => isSearched(kind) && !SKIPPED.includes(kind.kind))
      .flatMap((kind) =>
        (kind.namespaced ? namespaces : [undefined]).map((namespace) =>
          read(kind, namespace, kind.kind === Csvs.kind ? `!${COPIED_FROM}` : undefined),
        ),
      ),
  );
  const roots = [...owners, ...labelled.map(({ object }) => object)];
  return { objects: [...collected(candidates.flat(), roots), ...labelled], unread: [...unread] };
}

/**
 * The garbage collector takes an object once none of its owners is left; one that we cannot see counts as gone.
 * A namespace takes all that is in it, and a CRD all of its kind.
 */
function collected(candidates: Doomed[], owners: KubeObject[]): Doomed[] {
  const uidOf = ({ metadata }: KubeObject) => metadata.uid ?? '';
  const ownersOf = ({ object }: Doomed) => (object.metadata.ownerReferences ?? []).map(({ uid }) => uid);
  const present = new Set(candidates.map(({ object }) => uidOf(object)));
  const owned = groupBy(candidates, ownersOf);
  const held = groupBy(candidates, ({ kind, object }) => [
    `${Namespaces.kind} ${namespaceOf(object)}`,
    `${Crds.kind} ${resourceNameOf(kind)}`,
  ]);

  const going = new Map(owners.map((owner) => [uidOf(owner), owner]));
  const isOrphan = (candidate: Doomed) =>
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

// The groups of custom resources that OLM makes, or lets a bundle ship.
const PLUMBING =
  /^(operators|monitoring)\.coreos\.com$|^(console|route)\.openshift\.io$|^olm\.operatorframework\.io$/;
const KEEPS_DATA = [
  'PersistentVolumeClaim',
  'PersistentVolume',
  'VolumeSnapshot',
  Namespaces.kind,
  Crds.kind,
];

export function holdsData({ kind }: Pick<Doomed, 'kind'>): boolean {
  const group = groupOf(kind);
  const isCustom = group.includes('.') && !group.endsWith('.k8s.io') && !PLUMBING.test(group);
  return isCustom || KEEPS_DATA.includes(kind.kind);
}
