import { Crds, Deployments } from '../../kube/kinds.ts';
import {
  conditionOf,
  containersOf,
  nameOf,
  namespaceOf,
  trueCondition,
  type Condition,
  type Conditioned,
  type Deployment,
  type KubeObject,
} from '../../kube/objects.ts';
import type { Snapshot } from '../../kube/snapshot.ts';
import type { Installation } from '../../model/installation.ts';
import { verdict, type Check, type Verdict } from '../../model/state.ts';
import { t } from '../../text/translate.ts';
import { ALL_NAMESPACES } from '../bundle/installModes.ts';
import { podsOf } from '../classic/operators.ts';
import { maxOpenShiftVersion } from '../openshift/compatibility.ts';
import { checkDeployment } from '../status/workloads.ts';
import { ClusterExtensions, EXTENSION_LABEL, packageOfExtension, type ClusterExtension } from './types.ts';

/** An installation of OLM v1, with its objects. */
export interface CheckedExtension extends Installation {
  olm: 'v1';
  extension: ClusterExtension;
  deployments: Deployment[];
  workloads: Check[];
}

export const isExtension = <T extends Installation>(found: T): found is T & CheckedExtension =>
  found.olm === 'v1';

const ownerOf = ({ metadata }: KubeObject) => metadata.labels?.[EXTENSION_LABEL] ?? [];

export const targetsOfExtension = ({ spec }: ClusterExtension): string[] => [
  spec.config?.inline?.watchNamespace ?? ALL_NAMESPACES,
];

/** Those that run in this namespace, or all. */
export function extensionsIn(snapshot: Snapshot, namespace?: string): CheckedExtension[] {
  return snapshot
    .list(ClusterExtensions)
    .filter(({ spec }) => spec.namespace === (namespace ?? spec.namespace))
    .map((extension) => checkExtension(extension, snapshot));
}

function checkExtension(extension: ClusterExtension, snapshot: Snapshot): CheckedExtension {
  const name = nameOf(extension);
  const { name: bundle, version } = extension.status?.install?.bundle ?? {};
  const deployments = snapshot.grouped(Deployments, ownerOf).get(name) ?? [];
  const workloads = deployments.flatMap((deployment) => checkDeployment(deployment, snapshot));
  // OLM v1 copies the CSV's annotations to each pod template, and keeps them nowhere else in sight.
  const templates = deployments.flatMap(({ spec }) => spec.template ?? []);
  const maxOpenShift = templates.map(({ metadata = {} }) => maxOpenShiftVersion(metadata)).find(Boolean);
  const own = judge(extension, deployments, snapshot);
  const running =
    version !== undefined && workloads.length > 0 && workloads.every(({ state }) => state === 'ready');
  return {
    olm: 'v1',
    name,
    namespace: extension.spec.namespace,
    title: t('{{name}} (OLM v1)', { name }),
    packageName: packageOfExtension(extension),
    version,
    release: bundle === undefined ? undefined : { name: bundle, object: extension, maxOpenShift },
    targets: targetsOfExtension(extension),
    apis: (snapshot.grouped(Crds, ownerOf).get(name) ?? []).map((crd) => ({ name: nameOf(crd) })),
    provider: { extension: name },
    consolePlugins: [],
    pods: deployments.flatMap((deployment) => podsOf(snapshot, namespaceOf(deployment), nameOf(deployment))),
    images: templates.flatMap(({ spec }) => containersOf(spec)).map(({ image = '' }) => image),
    progress: [{ kind: extension.kind, name, ...own }, ...workloads],
    running,
    settled: running && own.state === 'ready',
    extension,
    deployments,
    workloads,
  };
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
function judge(extension: ClusterExtension, deployments: Deployment[], snapshot: Snapshot): Verdict {
  const version = extension.status?.install?.bundle.version;
  const failure = failureOf(extension)?.message;
  if (extension.metadata.deletionTimestamp) return verdict('progressing', t('It is being deleted.'));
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
  if (deployments.length === 0) {
    return snapshot.sees(Deployments, extension.spec.namespace)
      ? verdict('progressing', t('Version {{version}} is applied, but has no Deployment.', { version }))
      : verdict('unknown', t('Its Deployments could not be read.'));
  }
  return verdict('ready', t('Version {{version}} is applied.', { version }));
}
