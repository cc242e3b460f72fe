import { Leases } from '../doctor/kinds.ts';
import { Deployments, groupOf, Namespaces, Pods } from '../kube/kinds.ts';
import { nameOf, namespaceOf, type KubeObject } from '../kube/objects.ts';
import { kindKey, type Reading } from '../kube/snapshot.ts';
import { Subscriptions } from '../olm/kinds.ts';
import { distinct, groupBy } from '../text/groupBy.ts';

const isOlms = (object: KubeObject) => groupOf(object) === groupOf(Subscriptions);

/**
 * Where each kind counts as having been read, in a file that does not say. A kind with no object was not read.
 * OLM's kinds were read everywhere if they come from several namespaces; the others only in namespaces from
 * which the file holds something other than OLM's objects, as a must-gather has pods of just a few.
 */
export function guessReadings(objects: KubeObject[], isGathered: boolean): Reading[] {
  const namespacesOf = (found: KubeObject[]) => distinct(found.map(namespaceOf)).filter(Boolean);
  const withOlm = namespacesOf(objects.filter(isOlms));
  const ofKinds = (...kinds: { kind: string }[]) =>
    objects.filter((object) => kinds.some(({ kind }) => kind === object.kind));
  // A gather takes some kinds from every namespace, but workloads only from those that it inspects.
  const withOthers = isGathered
    ? distinct([...ofKinds(Namespaces).map(nameOf), ...namespacesOf(ofKinds(Pods, Deployments))])
    : namespacesOf(
        objects.filter(
          (object) =>
            object.kind !== Leases.kind &&
            (!groupOf(object).includes('.') || groupOf(object).endsWith('.k8s.io')),
        ),
      );
  return [...groupBy(objects, kindKey).values()].flatMap((same): Reading[] => {
    const [first] = same;
    const kind = { apiVersion: first.apiVersion, kind: first.kind };
    const held = { kind, name: 'some', objects: same };
    if (isGathered && first.kind === Namespaces.kind) return [held];
    if (
      !namespaceOf(first) ||
      (isOlms(first) && withOlm.length > 1) ||
      (!isOlms(first) && groupOf(first).includes('.') && !groupOf(first).endsWith('.k8s.io'))
    )
      return [{ kind, objects: same }];
    return [
      held,
      ...(isOlms(first) ? withOlm : withOthers).map((namespace) => ({ kind, namespace, objects: [] })),
    ];
  });
}
