import type { KubeClient } from '../../kube/client';
import { listableKinds } from '../../kube/discovery';
import {
  ApiServices,
  ClusterRoleBindings,
  ClusterRoles,
  groupOf,
  WEBHOOK_KINDS,
  type Kind,
} from '../../kube/kinds';
import { nameOf, namespaceOf, type KubeObject } from '../../kube/objects';
import { hasCode } from '../../kube/transport';
import type { Doomed } from '../plan';

/** All that goes when some objects of one namespace are deleted, and the kinds that could not be searched. */
export interface Cascade {
  objects: Doomed[];
  unread: string[];
}

// A namespaced owner cannot own these, so OLM finds them by label.
const LABELLED = [ClusterRoles, ClusterRoleBindings, ...WEBHOOK_KINDS, ApiServices];

// Large, and never owned.
const SKIPPED = ['Event', 'PackageManifest', 'PodMetrics'];

export async function readCascade(client: KubeClient, owners: KubeObject[]): Promise<Cascade> {
  const [first] = owners;
  if (!first) return { objects: [], unread: [] };
  const namespace = namespaceOf(first);
  const unread: string[] = [];
  const read = async (kind: Kind, labelSelector?: string): Promise<Doomed[]> => {
    const found = await client
      .list({ kind, namespace, labelSelector, view: 'metadata' })
      .catch((error: unknown) => {
        if (!hasCode(error, 404, 405)) unread.push(kind.kind);
        return [];
      });
    return found.map((object) => ({ kind, object }));
  };
  const kinds = (await listableKinds(client)).filter(
    ({ kind, namespaced }) => namespaced && !SKIPPED.includes(kind),
  );
  const selector = `olm.owner.namespace=${namespace},olm.owner in (${owners.map(nameOf).join()})`;
  const [inNamespace, labelled] = await Promise.all([
    Promise.all(kinds.map((kind) => read(kind))),
    Promise.all(LABELLED.map((kind) => read(kind, selector))),
  ]);
  return { objects: [...collected(inNamespace.flat(), owners), ...labelled.flat()], unread };
}

/** The garbage collector takes an object once none of its owners is left. An owner that we cannot see counts as gone. */
export function collected(candidates: Doomed[], owners: KubeObject[]): Doomed[] {
  const going = new Set(owners.map(({ metadata }) => metadata.uid));
  const present = new Set(candidates.map(({ object }) => object.metadata.uid));
  const found: Doomed[] = [];
  for (let before = -1; before < found.length;) {
    before = found.length;
    for (const candidate of candidates) {
      const { uid, ownerReferences: references = [] } = candidate.object.metadata;
      if (going.has(uid) || !references.some((owner) => going.has(owner.uid))) continue;
      if (references.some((owner) => present.has(owner.uid) && !going.has(owner.uid))) continue;
      going.add(uid);
      found.push(candidate);
    }
  }
  return found;
}

// The groups of custom resources that OLM makes, or lets a bundle ship.
const PLUMBING = /^(operators|monitoring)\.coreos\.com$|^(console|route)\.openshift\.io$/;

export function holdsData({ kind }: Doomed): boolean {
  const group = groupOf(kind);
  const isCustom = group.includes('.') && !group.endsWith('.k8s.io') && !PLUMBING.test(group);
  return isCustom || ['PersistentVolumeClaim', 'VolumeSnapshot'].includes(kind.kind);
}
