import { keyOf, nameOf } from '../kube/objects.ts';
import type { Query } from '../kube/query.ts';
import type { Snapshot } from '../kube/snapshot.ts';
import type { State } from '../model/state.ts';
import { CatalogSources } from './kinds.ts';
import type { CatalogSource } from './types.ts';
import { ClusterCatalogs, V1_NAMESPACE, type ClusterCatalog } from './v1/types.ts';

export type SourceObject = CatalogSource | ClusterCatalog;

/** A ClusterCatalog's namespace is `V1_NAMESPACE`. */
export interface SourceName {
  namespace: string;
  name: string;
}

/** A catalog of either OLM, as the Sources page shows it. */
export interface Source extends SourceName {
  key: string;
  object: SourceObject;
  title: string;
  state: State;
  /** Its own word for that state. */
  detail?: string;
  location?: string;
  priority: number;
  pollMinutes?: number;
  lastPoll?: string;
}

export const SOURCE_QUERIES: Query[] = [{ kind: CatalogSources }, { kind: ClusterCatalogs }];

export const isClusterCatalog = (source: SourceObject): source is ClusterCatalog =>
  source.kind === ClusterCatalogs.kind;

export const sourceObjects = (snapshot: Snapshot): SourceObject[] => [
  ...snapshot.list(CatalogSources),
  ...snapshot.list(ClusterCatalogs),
];

export const sourceKey = (source: SourceObject): string =>
  isClusterCatalog(source) ? `${V1_NAMESPACE}/${nameOf(source)}` : keyOf(source);
