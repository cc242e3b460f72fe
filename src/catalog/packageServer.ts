import type { KubeClient } from '../kube/client.ts';
import { namespaceOf } from '../kube/objects.ts';
import { resourcePath, type Query } from '../kube/query.ts';
import { expectOk } from '../kube/transport.ts';
import { packageKey, type PackageId } from '../model/package.ts';
import { subscribedPackage } from '../olm/classic/operators.ts';
import { isClassicPackage, packageOfManifest, type ClassicPackage } from '../olm/classic/package.ts';
import { PackageManifests } from '../olm/kinds.ts';
import type { Subscription } from '../olm/types.ts';
import type { CatalogReader, PartReaders } from './reader.ts';

export const listPackages = async (
  client: KubeClient,
  where: Pick<Query, 'namespace' | 'name' | 'labelSelector'>,
): Promise<ClassicPackage[]> =>
  (await client.list({ kind: PackageManifests, ...where })).map(packageOfManifest);

/** From a list, because a GET by name may answer from another catalog. */
async function findPackage(client: KubeClient, id: PackageId, namespace: string) {
  const offers = await listPackages(client, { namespace, name: id.name });
  return offers.find((offer) => packageKey(offer) === packageKey(id));
}

/** The package as the Subscription's own catalog offers it now. */
export const findOffered = (
  client: KubeClient,
  subscription: Subscription,
): Promise<ClassicPackage | undefined> =>
  findPackage(client, subscribedPackage(subscription), namespaceOf(subscription));

export async function readIcon(
  { transport }: KubeClient,
  namespace: string,
  name: string,
  signal?: AbortSignal,
) {
  const response = await expectOk(
    transport(`${resourcePath(PackageManifests, namespace, name)}/icon`, { signal }),
  );
  const bytes = await response.arrayBuffer();
  // Bundles mislabel icons. Browsers tell raster formats apart by themselves, but not SVG from raster.
  const isSvg = /^\s*</.test(new TextDecoder().decode(bytes.slice(0, 256)));
  return { bytes, type: isSvg ? 'image/svg+xml' : 'image/png' };
}

/** The console's Content-Security-Policy allows data: images, but not blob: ones. */
function dataUrl({ bytes, type }: { bytes: ArrayBuffer; type: string }): Promise<string> {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.readAsDataURL(new Blob([bytes], { type }));
  });
}

/** The package server answers for one package quickly, so only what it does not have is asked of `cached`. */
export const withPackageServer = (client: KubeClient, cached: CatalogReader): CatalogReader => ({
  ...cached,
  async read(part, ref, signal) {
    if (!isClassicPackage(ref)) return cached.read(part, ref);
    const namespace = ref.seenFrom ?? ref.catalogNamespace;
    const readers: PartReaders = {
      package: async () => (await findPackage(client, ref, namespace)) ?? null,
      icon: async () => dataUrl(await readIcon(client, namespace, ref.name, signal)),
      csv: () => null,
      lifecycle: () => null,
    };
    return readers[part]();
  },
});
