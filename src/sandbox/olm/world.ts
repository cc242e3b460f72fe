import { isDeepStrictEqual } from 'node:util';
import type { KubeClient } from '../../kube/client.ts';
import type { Kind } from '../../kube/kinds.ts';
import { nameOf, namespaceOf, type KubeObject, type Labels } from '../../kube/objects.ts';
import type { CatalogSource } from '../../olm/types.ts';
import type { Catalog } from '../catalog/package.ts';

export const GLOBAL_NAMESPACE = 'olm';

/** A CatalogSource with this address serves the sandbox's catalog. Any other is unreachable. */
export const CATALOG_ADDRESS = 'demo-catalog.olm.svc:50051';

export const isServed = (source: CatalogSource): boolean => source.spec.address === CATALOG_ADDRESS;

/** What each part of the stand-in works with. */
export interface World {
  client: KubeClient;
  catalog: Catalog;
  kubernetesVersion: string;
}

export const ownerLabels = (csv: KubeObject): Labels => ({
  'olm.owner': nameOf(csv),
  'olm.owner.kind': csv.kind,
  'olm.owner.namespace': namespaceOf(csv),
});

const asJson = (value: unknown): unknown => JSON.parse(JSON.stringify(value ?? {}));

/** Writes only a change, or every write would start another round. */
export async function setStatus<T extends KubeObject & { status?: object }>(
  { client }: Pick<World, 'client'>,
  kind: Kind<T>,
  object: T,
  status: T['status'],
): Promise<T> {
  return isDeepStrictEqual(asJson(object.status), asJson(status))
    ? object
    : client.replace(kind, { ...object, status }, 'status');
}
