import type { Kind } from '../kube/kinds.ts';
import type { KubeObject } from '../kube/objects.ts';
import type { Query } from '../kube/query.ts';
import type { Snapshot } from '../kube/snapshot.ts';
import type { Source, SourceForm, SourceId } from '../model/source.ts';
import { CatalogSources } from './kinds.ts';
import type { CatalogSource } from './types.ts';
import { ClusterCatalogs, type ClusterCatalog } from './v1/types.ts';

export type SourceObject = CatalogSource | ClusterCatalog;

/** What one OLM's catalogs mean, and how they are written. */
export interface SourceAdapter<T extends SourceObject = SourceObject> {
  kind: Kind<T>;
  /** What installs from them. */
  dependentKind: Kind;
  describe(object: T): Omit<Source, 'name' | 'object' | 'priority'>;
  dependentsOf(source: SourceId, snapshot: Snapshot): KubeObject[];
  /** `pollMinutes` is the form's, as a number. */
  specOf(form: SourceForm, pollMinutes?: number): object;
  /** The object that switches a catalog on and off, and the patch of it that does. */
  switchOf(
    name: string,
    enabled: boolean,
  ): { kind: Kind; name: string; patch: (object: KubeObject) => object };
}

export const SOURCE_QUERIES: Query[] = [{ kind: CatalogSources }, { kind: ClusterCatalogs }];

export const sourceObjects = (snapshot: Snapshot): SourceObject[] => [
  ...snapshot.list(CatalogSources),
  ...snapshot.list(ClusterCatalogs),
];
