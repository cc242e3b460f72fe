import type {
  ApiService,
  Conditioned,
  ConfigMap,
  Crd,
  Deployment,
  Job,
  KubeEvent,
  KubeObject,
  Manifest,
  Pod,
  WebhookConfiguration,
} from './objects.ts';

export interface Kind<T extends KubeObject = KubeObject> {
  apiVersion: string;
  kind: string;
  plural: string;
  namespaced: boolean;
  /** Never set: it carries the objects' type. */
  objectType?: T;
}

export function namespacedKind<T extends KubeObject>(apiVersion: string, kind: string): Kind<T> {
  return { apiVersion, kind, plural: `${kind.toLowerCase()}s`, namespaced: true };
}

export function clusterKind<T extends KubeObject>(apiVersion: string, kind: string): Kind<T> {
  return { ...namespacedKind<T>(apiVersion, kind), namespaced: false };
}

export const groupOf = ({ apiVersion }: { apiVersion: string }): string =>
  apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));

export const resourceNameOf = (kind: Kind): string => `${kind.plural}.${groupOf(kind)}`;

const RBAC = 'rbac.authorization.k8s.io/v1';

export const Namespaces = clusterKind<Conditioned>('v1', 'Namespace');
export const Projects = clusterKind('project.openshift.io/v1', 'Project');
export const Pods = namespacedKind<Pod>('v1', 'Pod');
export const ConfigMaps = namespacedKind<ConfigMap>('v1', 'ConfigMap');
export const ServiceAccounts = namespacedKind('v1', 'ServiceAccount');
export const Secrets = namespacedKind<ConfigMap>('v1', 'Secret');
export const ClusterRoles = clusterKind<Manifest>(RBAC, 'ClusterRole');
export const ClusterRoleBindings = clusterKind<Manifest>(RBAC, 'ClusterRoleBinding');
export const RoleBindings = namespacedKind<Manifest>(RBAC, 'RoleBinding');
export const Roles = namespacedKind<Manifest>(RBAC, 'Role');
export const Services = namespacedKind('v1', 'Service');
export const Events = namespacedKind<KubeEvent>('v1', 'Event');
export const Nodes = clusterKind('v1', 'Node');
export const ApiServices = clusterKind<ApiService>('apiregistration.k8s.io/v1', 'APIService');
export const WEBHOOK_KINDS = ['ValidatingWebhookConfiguration', 'MutatingWebhookConfiguration'].map((kind) =>
  clusterKind<WebhookConfiguration>('admissionregistration.k8s.io/v1', kind),
);
export const Deployments = namespacedKind<Deployment>('apps/v1', 'Deployment');
export const Jobs = namespacedKind<Job>('batch/v1', 'Job');
export const Crds = clusterKind<Crd>('apiextensions.k8s.io/v1', 'CustomResourceDefinition');

/** The start of a new object of this kind. */
export function headerOf(kind: Kind, name: string, namespace?: string): KubeObject {
  return {
    apiVersion: kind.apiVersion,
    kind: kind.kind,
    metadata: namespace ? { name, namespace } : { name },
  };
}

/** The kind of a CRD's objects. By default in the stored version, which needs no conversion to read. */
export function kindDefinedBy({ spec }: Crd, wanted?: string): Kind<Manifest> | undefined {
  const served = spec?.versions?.filter((version) => version.served) ?? [];
  const version = wanted ?? (served.find(({ storage }) => storage) ?? served[0])?.name;
  if (!spec || !version) return undefined;
  return {
    apiVersion: `${spec.group}/${version}`,
    kind: spec.names.kind,
    plural: spec.names.plural,
    namespaced: spec.scope === 'Namespaced',
  };
}
