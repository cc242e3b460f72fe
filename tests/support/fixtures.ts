import { packageOfManifest } from '../../src/olm/classic/package.ts';
import { inventedFile } from '../../src/sandbox/catalog/invent.ts';
import { loadCatalog } from '../../src/sandbox/catalog/load.ts';
import { toPackageManifest } from '../../src/sandbox/catalog/packageManifest.ts';

export const object = (kind, namespace, name, rest = {}) => ({
  apiVersion: kind.apiVersion,
  kind: kind.kind,
  ...rest,
  metadata: { name, namespace, ...rest.metadata },
});

/** The PackageManifest of an invented operator, in catalog olm/demo. */
export async function manifestOf(invention) {
  const { catalog } = await loadCatalog([inventedFile(invention)]);
  return toPackageManifest(catalog.get(invention.name), {
    metadata: { name: 'demo', namespace: 'olm' },
    spec: {},
  });
}

export const packageOf = async (invention) => packageOfManifest(await manifestOf(invention));
