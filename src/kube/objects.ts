export type Labels = Record<string, string>;

export interface OwnerReference {
  apiVersion: string;
  kind: string;
  name: string;
  uid: string;
  controller?: boolean;
  blockOwnerDeletion?: boolean;
}

export interface ObjectMeta {
  name: string;
  generateName?: string;
  namespace?: string;
  uid?: string;
  resourceVersion?: string;
  generation?: number;
  creationTimestamp?: string;
  deletionTimestamp?: string;
  labels?: Labels;
  annotations?: Labels;
  ownerReferences?: OwnerReference[];
  finalizers?: string[];
  managedFields?: { manager?: string }[];
}

export interface KubeObject {
  apiVersion: string;
  kind: string;
  metadata: ObjectMeta;
}

/** An object as written, with whatever fields its kind has. */
export type Manifest = KubeObject & Record<string, unknown>;

export interface Condition {
  type: string;
  status: string;
  reason?: string;
  message?: string;
  lastTransitionTime?: string;
  observedGeneration?: number;
}

export interface LabelSelector {
  matchLabels?: Labels;
  matchExpressions?: { key: string; operator: string; values?: string[] }[];
}

export interface PolicyRule {
  verbs?: string[];
  apiGroups?: string[];
  resources?: string[];
  resourceNames?: string[];
  nonResourceURLs?: string[];
}

export interface Container {
  name: string;
  image?: string;
  command?: string[];
  env?: { name: string; value?: string }[];
  resources?: { limits?: Labels; requests?: Labels };
}

export interface PodSpec {
  containers: Container[];
  initContainers?: Container[];
  serviceAccountName?: string;
  restartPolicy?: string;
  nodeSelector?: Labels;
  tolerations?: object[];
}

interface Termination {
  exitCode: number;
  reason?: string;
  message?: string;
  finishedAt?: string;
}

export interface ContainerStatus {
  name: string;
  ready: boolean;
  restartCount: number;
  image: string;
  imageID?: string;
  state?: {
    waiting?: { reason?: string; message?: string };
    running?: { startedAt?: string };
    terminated?: Termination;
  };
  lastState?: { terminated?: Termination };
}

export interface Pod extends KubeObject {
  spec: PodSpec;
  status?: {
    phase?: string;
    conditions?: Condition[];
    containerStatuses?: ContainerStatus[];
    initContainerStatuses?: ContainerStatus[];
  };
}

export interface DeploymentSpec {
  replicas?: number;
  selector?: LabelSelector;
  template?: { metadata?: Partial<ObjectMeta>; spec?: PodSpec };
}

export interface Deployment extends KubeObject {
  spec: DeploymentSpec;
  status?: {
    observedGeneration?: number;
    replicas?: number;
    updatedReplicas?: number;
    availableReplicas?: number;
    conditions?: Condition[];
  };
}

export interface Conditioned extends KubeObject {
  status?: { conditions?: Condition[] };
}

export interface Job extends Conditioned {
  spec: { template?: { metadata?: Partial<ObjectMeta>; spec?: PodSpec } };
}

export interface KubeEvent extends KubeObject {
  type?: string;
  reason?: string;
  message?: string;
  count?: number;
  lastTimestamp?: string;
  involvedObject?: { kind?: string; name?: string; uid?: string };
}

export interface ServiceReference {
  namespace: string;
  name: string;
}

export interface ApiService extends Conditioned {
  spec?: { service?: ServiceReference };
}

export interface WebhookConfiguration extends KubeObject {
  webhooks?: {
    name: string;
    failurePolicy?: string;
    clientConfig?: { service?: ServiceReference };
    rules?: { resources?: string[] }[];
  }[];
}

export interface ConfigMap extends KubeObject {
  data?: Labels;
  binaryData?: Labels;
}

export interface CrdVersion {
  name: string;
  served: boolean;
  storage: boolean;
  schema?: { openAPIV3Schema?: Schema };
}

/** `spec` and `status` are absent when only metadata was read. */
export interface Crd extends KubeObject {
  spec?: {
    group: string;
    scope: 'Namespaced' | 'Cluster';
    names: { kind: string; plural: string };
    /** Absent in a bundle's v1beta1 CRD that has only one. */
    versions?: CrdVersion[];
    conversion?: { strategy?: string; webhook?: { clientConfig?: { service?: ServiceReference } } };
  };
  status?: { conditions?: Condition[]; storedVersions?: string[] };
}

export function conditionOf(
  object: { status?: { conditions?: Condition[] | null } },
  type: string,
): Condition | undefined {
  return object.status?.conditions?.find((condition) => condition.type === type);
}

export function trueCondition(...args: Parameters<typeof conditionOf>): Condition | undefined {
  const condition = conditionOf(...args);
  return condition?.status === 'True' ? condition : undefined;
}

export const nameOf = (object: KubeObject): string => object.metadata.name;

export const namespaceOf = (object: KubeObject): string => object.metadata.namespace ?? '';

export const keyOf = (object: KubeObject): string => `${namespaceOf(object)}/${nameOf(object)}`;

export const isNamespaceName = (name: string): boolean => /^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/.test(name);

export function ownerReferenceTo({ apiVersion, kind, metadata }: KubeObject): OwnerReference {
  return {
    apiVersion,
    kind,
    name: metadata.name,
    uid: metadata.uid ?? '',
    controller: false,
    blockOwnerDeletion: false,
  };
}

export const containersOf = (spec: PodSpec | undefined): Container[] => [
  ...(spec?.containers ?? []),
  ...(spec?.initContainers ?? []),
];

export const containerStatusesOf = ({ status }: Pod): ContainerStatus[] => [
  ...(status?.initContainerStatuses ?? []),
  ...(status?.containerStatuses ?? []),
];

export const byAge = (a: KubeObject, b: KubeObject): number =>
  (a.metadata.creationTimestamp ?? '').localeCompare(b.metadata.creationTimestamp ?? '') ||
  keyOf(a).localeCompare(keyOf(b));

/** A CRD's structural schema. */
export interface Schema {
  type?: string;
  description?: string;
  format?: string;
  default?: unknown;
  enum?: unknown[];
  'x-kubernetes-int-or-string'?: boolean;
  nullable?: boolean;
  pattern?: string;
  required?: string[];
  properties?: Record<string, Schema | undefined>;
  items?: Schema;
  additionalProperties?: Schema | boolean;
  'x-kubernetes-preserve-unknown-fields'?: boolean;
  'x-kubernetes-embedded-resource'?: boolean;
}

export const schemaOf = ({ spec }: Crd, version: string | undefined): Schema | undefined =>
  spec?.versions?.find(({ name }) => name === version)?.schema?.openAPIV3Schema;

/** What people write in an object, apart from its metadata. */
export const contentOf = (object: KubeObject): object => ({
  ...object,
  metadata: undefined,
  status: undefined,
});
