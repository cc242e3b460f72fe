import { Crds, Deployments } from '../../kube/kinds.ts';
import {
  conditionOf,
  nameOf,
  namespaceOf,
  trueCondition,
  type Condition,
  type Conditioned,
  type Crd,
  type Deployment,
  type KubeObject,
  type Pod,
} from '../../kube/objects.ts';
import type { Snapshot } from '../../kube/snapshot.ts';
import { groupBy } from '../../text/groupBy.ts';
import { t } from '../../text/translate.ts';
import { ALL_NAMESPACES } from '../installModes.ts';
import { podsOf } from '../operators.ts';
import { bySeverity, verdict, type Check, type Verdict } from '../status/check.ts';
import { checkDeployment } from '../status/workloads.ts';
import { ClusterExtensions, EXTENSION_LABEL, type ClusterExtension } from './types.ts';

/** A ClusterExtension with what it has installed. Its `namespace` is empty, as in its path and its findings. */
export interface CheckedExtension {
  namespace: '';
  name: string;
  extension: ClusterExtension;
  crds: Crd[];
  deployments: Deployment[];
  pods: Pod[];
  workloads: Check[];
  status: Verdict;
}

const ownerOf = ({ metadata }: KubeObject) => metadata.labels?.[EXTENSION_LABEL] ?? [];

export const targetsOfExtension = ({ spec }: ClusterExtension): string[] => [
  spec.config?.inline?.watchNamespace ?? ALL_NAMESPACES,
];

/** Those that run in this namespace, or all. */
export function extensionsIn(snapshot: Snapshot, namespace?: string): CheckedExtension[] {
  const extensions = snapshot
    .list(ClusterExtensions)
    .filter(({ spec }) => spec.namespace === (namespace ?? spec.namespace));
  if (extensions.length === 0) return [];
  const [crds, deploymentsBy] = [
    groupBy(snapshot.list(Crds), ownerOf),
    groupBy(snapshot.list(Deployments), ownerOf),
  ];
  return extensions.map((extension) => {
    const name = nameOf(extension);
    const deployments: Deployment[] = deploymentsBy.get(name) ?? [];
    const workloads = deployments.flatMap((deployment) => checkDeployment(deployment, snapshot));
    const pods = deployments.flatMap((deployment) =>
      podsOf(snapshot, namespaceOf(deployment), nameOf(deployment)),
    );
    return {
      namespace: '',
      name,
      extension,
      crds: crds.get(name) ?? [],
      deployments,
      pods,
      workloads,
      status: judge(extension, workloads, snapshot),
    };
  });
}

/** The Progressing condition, if it tells of a failure with the spec as it is now. */
export function failureOf(object: Conditioned): Condition | undefined {
  const progress = conditionOf(object, 'Progressing');
  return progress && isCurrent(object) && !['Succeeded', 'RollingOut'].includes(progress.reason ?? '')
    ? progress
    : undefined;
}

export function isCurrent(object: Conditioned): boolean {
  const progress = conditionOf(object, 'Progressing');
  return (
    progress !== undefined && (progress.observedGeneration ?? Infinity) >= (object.metadata.generation ?? 0)
  );
}

/** v1 says Installed once it has applied the bundle, whatever becomes of the pods. */
function judge(extension: ClusterExtension, workloads: Check[], snapshot: Snapshot): Verdict {
  const version = extension.status?.install?.bundle.version;
  const failure = failureOf(extension)?.message;
  const [worst] = workloads.toSorted(bySeverity);
  if (extension.metadata.deletionTimestamp) return verdict('progressing', t('It is being deleted.'));
  if (worst?.state === 'failed') return worst;
  if (failure !== undefined)
    return version
      ? verdict('warning', t('Upgrades are blocked. {{obstacle}}', { obstacle: failure }))
      : verdict('failed', failure);
  if (
    !isCurrent(extension) ||
    !trueCondition(extension, 'Installed') ||
    conditionOf(extension, 'Progressing')?.reason !== 'Succeeded'
  )
    return verdict('progressing', t('Waiting for OLM v1 to apply it.'));
  if (!worst) {
    return snapshot.sees(Deployments, extension.spec.namespace)
      ? verdict('progressing', t('Version {{version}} is applied, but has no Deployment.', { version }))
      : verdict('unknown', t('Its Deployments could not be read.'));
  }
  return worst.state === 'ready'
    ? verdict('ready', t('Version {{version}} is running.', { version }))
    : worst;
}
