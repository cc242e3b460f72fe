import type {
  Condition,
  Container,
  DeploymentSpec,
  KubeObject,
  Labels,
  LabelSelector,
  PolicyRule,
} from '../kube/objects.ts';
import type { BundleDescription, BundleFacts, GroupVersionKind, Link } from '../model/bundle.ts';
import type { Deprecatable } from '../model/package.ts';

export type Approval = 'Automatic' | 'Manual';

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

export interface Icon {
  base64data?: string;
  mediatype?: string;
}

export interface ManifestChannel extends Deprecatable {
  name: string;
  currentCSV: string;
  currentCSVDesc?: BundleDescription;
  entries?: (Deprecatable & { name: string; version?: string })[] | null;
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
    channels?: ManifestChannel[];
  };
}
