import type {
  Condition,
  Container,
  DeploymentSpec,
  KubeObject,
  Labels,
  LabelSelector,
  PolicyRule,
} from '../kube/objects.ts';

export type Approval = 'Automatic' | 'Manual';
export type InstallMode = 'AllNamespaces' | 'OwnNamespace' | 'SingleNamespace' | 'MultiNamespace';

export interface GroupVersionKind {
  group: string;
  version: string;
  kind: string;
}

export interface Subscription extends KubeObject {
  spec: {
    name: string;
    source: string;
    sourceNamespace: string;
    channel?: string;
    startingCSV?: string;
    installPlanApproval?: Approval;
    config?: {
      env?: Container['env'];
      resources?: Container['resources'];
      nodeSelector?: Labels;
      tolerations?: object[];
    };
  };
  status?: {
    state?: string;
    currentCSV?: string;
    installedCSV?: string;
    installPlanRef?: { apiVersion?: string; kind?: string; name: string; namespace?: string; uid?: string };
    installPlanGeneration?: number;
    conditions?: Condition[];
    lastUpdated?: string;
  };
}

export interface PlanStep {
  resolving: string;
  status: string;
  resource: GroupVersionKind & {
    name: string;
    manifest?: string;
    sourceName: string;
    sourceNamespace: string;
  };
}

export interface InstallPlan extends KubeObject {
  spec: { approval: Approval; approved: boolean; clusterServiceVersionNames: string[]; generation?: number };
  status?: {
    phase?: string;
    message?: string;
    conditions?: Condition[];
    plan?: PlanStep[];
    catalogSources?: string[];
    startTime?: string;
  };
}

export interface ApiDescription {
  name: string;
  version: string;
  kind: string;
  /** Only for APIs that an APIService serves; a CRD's group is part of its name. */
  group?: string;
  displayName?: string;
  description?: string;
  specDescriptors?: Descriptor[];
  statusDescriptors?: Descriptor[];
}

/** A bundle's advice on how to show one field of its instances. */
export interface Descriptor {
  path?: string;
  displayName?: string;
  description?: string;
  'x-descriptors'?: string[];
}

export interface ApiDescriptions {
  owned?: ApiDescription[];
  required?: ApiDescription[];
}

interface Link {
  name?: string;
  url?: string;
}

/** What a CSV's spec and a PackageManifest's channel both say about a bundle. */
export interface BundleFacts {
  displayName?: string;
  version?: string;
  description?: string;
  provider?: Link;
  keywords?: string[];
  links?: Link[];
  maintainers?: { name?: string; email?: string }[];
  maturity?: string;
  minKubeVersion?: string;
  installModes?: { type: InstallMode; supported: boolean }[];
  customresourcedefinitions?: ApiDescriptions;
  apiservicedefinitions?: ApiDescriptions;
}

export interface Permission {
  serviceAccountName: string;
  rules?: PolicyRule[];
}

export interface Requirement extends GroupVersionKind {
  name: string;
  status: string;
  message: string;
  uuid?: string;
  dependents?: { kind: string; status: string; message?: string }[];
}

export interface CsvPhase {
  phase?: string;
  reason?: string;
  message?: string;
  lastTransitionTime?: string;
}

export interface Csv extends KubeObject {
  spec: BundleFacts & {
    replaces?: string;
    webhookdefinitions?: { type: string; conversionCRDs?: string[] }[];
    icon?: Icon[];
    nativeAPIs?: GroupVersionKind[];
    relatedImages?: { name?: string; image?: string }[];
    install?: {
      strategy?: string;
      spec?: {
        deployments?: { name: string; label?: Labels; spec: DeploymentSpec }[];
        permissions?: Permission[];
        clusterPermissions?: Permission[];
      };
    };
  };
  status?: CsvPhase & { conditions?: CsvPhase[]; requirementStatus?: Requirement[] };
}

export interface OperatorGroup extends KubeObject {
  spec?: {
    targetNamespaces?: string[];
    selector?: LabelSelector;
    staticProvidedAPIs?: boolean;
    serviceAccountName?: string;
  };
  status?: { namespaces?: string[]; lastUpdated?: string; conditions?: Condition[] };
}

export interface CatalogSource extends KubeObject {
  spec: {
    sourceType: string;
    displayName?: string;
    publisher?: string;
    address?: string;
    image?: string;
    priority?: number;
    secrets?: string[];
    updateStrategy?: { registryPoll?: { interval?: string } };
  };
  status?: {
    reason?: string;
    message?: string;
    latestImageRegistryPoll?: string;
    connectionState?: { address?: string; lastObservedState?: string; lastConnect?: string };
  };
}

interface Deprecatable {
  deprecation?: { message: string };
}

export interface BundleDescription extends BundleFacts {
  annotations?: Labels;
  nativeApis?: GroupVersionKind[];
  relatedImages?: string[];
}

export interface ChannelEntry extends Deprecatable {
  name: string;
  version?: string;
  /** Only from a ClusterCatalog, which serves more than the package server does. */
  v1?: { replaces: string[]; skipRange?: string; obstacles: Obstacle[] };
}

/** Why OLM v1 cannot install a bundle. */
export type Obstacle = 'dependencies' | 'api-services' | 'not-all-namespaces' | 'no-single-namespace';

export interface Icon {
  base64data?: string;
  mediatype?: string;
}

export interface Channel extends Deprecatable {
  name: string;
  currentCSV: string;
  currentCSVDesc: BundleDescription;
  entries?: ChannelEntry[] | null;
}

export interface PackageManifest extends KubeObject {
  spec?: object;
  status: Deprecatable & {
    packageName: string;
    catalogSource: string;
    catalogSourceNamespace: string;
    catalogSourceDisplayName?: string;
    catalogSourcePublisher?: string;
    provider?: Link;
    defaultChannel?: string;
    channels: Channel[];
  };
}
