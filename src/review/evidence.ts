import type { KubeObject, Manifest } from '../kube/objects.ts';
import type { Snapshot } from '../kube/snapshot.ts';
import type { Csv, InstallPlan, Subscription } from '../olm/types.ts';

/** A cluster's roles and bindings, as far as they could be read. */
export interface Rbac {
  objects: Manifest[];
  /** The kinds that could not be read everywhere. */
  unread: string[];
}

/** One operator of a plan. */
export interface Incoming {
  csvName: string;
  /** Its Subscription. A dependency has none yet. */
  subscription?: Subscription;
  /** The bundle, absent if it could not be read. */
  manifests?: Manifest[];
  csv?: Csv;
  /** The version that it replaces, and what that one's bundle shipped. */
  installed?: Csv;
  shippedBefore?: Manifest[];
}

/** All that the checks of a plan read. They are pure; `actions/loadEvidence` fetches this. */
export interface Evidence {
  plan: InstallPlan;
  subscriptions: Subscription[];
  operators: Incoming[];
  /** Live objects that have the name of one that the plan writes, by `objectId`. */
  existing: Map<string, Manifest>;
  /** Of CRDs that would change: their objects, and the other CSVs that installed them. By CRD name. */
  instances: Map<string, Manifest[]>;
  sharers: Map<string, string[]>;
  /** Those of their objects that fail the new schema, each with its reason. */
  misfits: Map<string, string[]>;
  rbac: Rbac;
  /** What the namespace's OperatorGroup watches, if that is known. */
  targets?: string[];
  /** The OperatorGroups in sight, and the CSVs that may provide the same APIs as the plan's. */
  rivals?: Snapshot;
  absentApis: string[];
  kubernetesVersion?: string;
  /** What the user may not read, in words. */
  unread: string[];
}

export const objectId = ({ kind, metadata }: Pick<KubeObject, 'kind' | 'metadata'>): string =>
  `${kind} ${metadata.name}`;

export const placeOf = ({ metadata }: KubeObject): string =>
  metadata.namespace ? `${metadata.namespace}/${metadata.name}` : metadata.name;
