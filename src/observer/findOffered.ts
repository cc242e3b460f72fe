import type { KubeClient } from '../kube/client.ts';
import { namespaceOf } from '../kube/objects.ts';
import { PackageManifests } from '../olm/kinds.ts';
import { subscribedPackage } from '../olm/operators.ts';
import { idOf, packageKey } from '../olm/packages.ts';
import type { PackageManifest, Subscription } from '../olm/types.ts';

/** The package as the Subscription's own catalog offers it now. */
export async function findOffered(
  client: KubeClient,
  subscription: Subscription,
): Promise<PackageManifest | undefined> {
  const id = subscribedPackage(subscription);
  const offered = await client.list({
    kind: PackageManifests,
    namespace: namespaceOf(subscription),
    name: id.name,
  });
  return offered.find((manifest) => packageKey(idOf(manifest)) === packageKey(id));
}
