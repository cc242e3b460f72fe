import type { KubeClient } from '../kube/client';
import { namespaceOf } from '../kube/objects';
import { PackageManifests } from '../olm/kinds';
import { subscribedPackage } from '../olm/operators';
import { idOf, packageKey } from '../olm/packages';
import type { PackageManifest, Subscription } from '../olm/types';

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
