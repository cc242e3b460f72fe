import { readFileSync } from 'node:fs';
import { Crds } from '../../../src/kube/kinds.ts';
import {
  CatalogSources,
  Csvs,
  InstallPlans,
  OperatorGroups,
  PackageManifests,
  Subscriptions,
} from '../../../src/olm/kinds.ts';
import { CATALOG_ADDRESS } from '../../../src/sandbox/olm/world.ts';
import { sharedPath } from '../../support/shared.ts';
import type { ClusterOptions } from '../cluster/cluster.ts';
import { BUILT_IN, resourcesOf } from '../cluster/resources.ts';
import { typeOf } from '../cluster/store.ts';
import { merged } from '../cluster/writes.ts';

export const sharedText = (path: string): string => readFileSync(sharedPath(path), 'utf8');

/** A recorded cluster, made fit for the stand-in to carry on with: it serves the catalog, and puts no finalizer on CSVs. */
export function recordedCluster(path: string, ...morePackages: string[]): ClusterOptions {
  const { items } = JSON.parse(sharedText(path));
  const ofKind = ({ kind }) => items.filter((object) => object.kind === kind);
  const olm = [CatalogSources, Csvs, InstallPlans, OperatorGroups, Subscriptions];
  const served = [...BUILT_IN, ...olm, ...ofKind(Crds).flatMap(resourcesOf)].filter(
    (kind) => kind !== PackageManifests,
  );
  const changes = {
    [CatalogSources.kind]: { spec: { address: CATALOG_ADDRESS } },
    [Csvs.kind]: { metadata: { finalizers: null } },
  };
  return {
    operators: [...ofKind(PackageManifests).map(({ metadata }) => metadata.name), ...morePackages].map(
      (name) => ({ name }),
    ),
    recorded: items
      .filter((object) => served.map(typeOf).includes(typeOf(object)))
      .map((object) => merged(object, changes[object.kind] ?? {})),
  };
}
