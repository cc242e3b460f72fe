import { groupOf } from '../kube/kinds.ts';
import type { KubeObject, OwnerReference } from '../kube/objects.ts';
import { t } from '../text/translate.ts';
import { Subscriptions } from './kinds.ts';

/** Something that keeps an object as it wants it, and so undoes our writes. */
export interface Manager {
  name: string;
  /** A sentence that says where to make a change instead. */
  advice: string;
  fromGit?: boolean;
  /** The fields of `spec` that it leaves to the user. */
  leaves?: string[];
}

// app.kubernetes.io/instance is no sign: Argo CD can track by it, but every Helm chart sets it too.
const GIT_TOOLS = [
  { tool: 'Argo CD', mark: /^argocd\.argoproj\.io\/(instance|tracking-id)$/, manager: /^argocd/ },
  {
    tool: 'Flux',
    mark: /^(kustomize|helm)\.toolkit\.fluxcd\.io\/name$/,
    manager: /^(kustomize|helm)-controller$/,
  },
];
const ACM = 'operatorpolicy.policy.open-cluster-management.io/managed';
const ODLM = 'operator.ibm.com/opreq-control';
// Not the label app.kubernetes.io/managed-by, which stays in bundles that were made from charts.
const HELM_RELEASE = 'meta.helm.sh/release-name';
const DEFAULT_CATALOG = /^openshift-((certified|community|redhat)-operators|redhat-marketplace)$/;

export const managerOf = (object: KubeObject): Manager | undefined =>
  gitToolOf(object) ?? policyOf(object) ?? controllerOf(object) ?? helmOf(object) ?? openShiftOf(object);

function gitToolOf({ metadata }: KubeObject): Manager | undefined {
  const marks = Object.keys({ ...metadata.labels, ...metadata.annotations });
  const managers = (metadata.managedFields ?? []).map(({ manager = '' }) => manager);
  const found = GIT_TOOLS.find(
    ({ mark, manager }) => marks.some((key) => mark.test(key)) || managers.some((name) => manager.test(name)),
  );
  return found && { name: found.tool, advice: t('Make the change in Git instead.'), fromGit: true };
}

function policyOf({ metadata: { labels = {}, annotations = {} } }: KubeObject): Manager | undefined {
  const policy = annotations[ACM];
  if (policy || ACM in labels)
    return {
      name: policy ? t('ACM OperatorPolicy {{policy}}', { policy }) : t('An ACM OperatorPolicy'),
      advice: t('Change the policy on the hub cluster instead.'),
    };
  return ODLM in labels
    ? {
        name: t("IBM's Operand Deployment Lifecycle Manager"),
        advice: t('Change its OperandRequest, OperandRegistry or OperandConfig instead.'),
      }
    : undefined;
}

/** OLM never makes a Subscription a controller, so one that is stands for the operator that it installed. */
const isOlms = (owner: OwnerReference) =>
  ['operators.coreos.com', 'olm.operatorframework.io'].includes(groupOf(owner)) &&
  !(owner.kind === Subscriptions.kind && owner.controller);

function controllerOf({ metadata }: KubeObject): Manager | undefined {
  // OpenShift owns the cluster's settings too, but only creates them.
  if (metadata.annotations?.['release.openshift.io/create-only'] === 'true') return undefined;
  const owner = metadata.ownerReferences?.find((found) => found.controller && !isOlms(found));
  const name = owner && `${owner.kind} ${owner.name}`;
  return name ? { name, advice: t('Make the change through {{name}} instead.', { name }) } : undefined;
}

function helmOf({ metadata }: KubeObject): Manager | undefined {
  const release = metadata.annotations?.[HELM_RELEASE];
  // OLM v1 installs with Helm, and some bundles were saved from a release.
  if (!release || metadata.ownerReferences?.some(isOlms)) return undefined;
  return {
    name: t('Helm release {{release}}', { release }),
    advice: t('Make the change with "helm upgrade" instead.'),
  };
}

function openShiftOf({ kind, metadata }: KubeObject): Manager | undefined {
  if (kind !== 'ClusterCatalog' || !DEFAULT_CATALOG.test(metadata.name)) return undefined;
  return {
    name: t("OpenShift's cluster-olm-operator"),
    advice: t('Disable this catalog and add your own instead.'),
    leaves: ['availabilityMode'],
  };
}
