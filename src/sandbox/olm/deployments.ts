import { Deployments, headerOf } from '../../kube/kinds.ts';
import {
  conditionOf,
  nameOf,
  namespaceOf,
  ownerReferenceTo,
  type Deployment,
  type PodSpec,
} from '../../kube/objects.ts';
import { deploymentsOf } from '../../olm/classic/csv.ts';
import type { Csv, Subscription } from '../../olm/types.ts';
import { shortHash } from './bundleObjects.ts';
import { ownerLabels, type World } from './world.ts';

const SPEC_HASH = 'olm.deployment-spec-hash';

type Config = Subscription['spec']['config'];

function configured(
  pod: PodSpec,
  { env = [], resources, nodeSelector, tolerations = [] }: Config = {},
): PodSpec {
  return {
    ...pod,
    nodeSelector: nodeSelector ?? pod.nodeSelector,
    tolerations: [...(pod.tolerations ?? []), ...tolerations],
    containers: pod.containers.map((container) => ({
      ...container,
      resources: resources ?? container.resources,
      env: [...(container.env ?? []).filter(({ name }) => !env.some((set) => set.name === name)), ...env],
    })),
  };
}

function wantedDeployments(csv: Csv, config: Config): Deployment[] {
  return deploymentsOf(csv).map(({ name, label, spec: { template = {}, ...rest } }) => {
    const annotations = { ...template.metadata?.annotations, ...csv.metadata.annotations };
    const spec = {
      ...rest,
      template: {
        metadata: { ...template.metadata, annotations },
        spec: template.spec && configured(template.spec, config),
      },
    };
    const labels = { ...label, ...ownerLabels(csv), 'olm.managed': 'true', [SPEC_HASH]: shortHash(spec) };
    return {
      ...headerOf(Deployments, name),
      metadata: { name, namespace: namespaceOf(csv), labels, ownerReferences: [ownerReferenceTo(csv)] },
      spec,
    };
  });
}

export async function applyDeployments({ client }: World, csv: Csv, config: Config): Promise<void> {
  for (const wanted of wantedDeployments(csv, config)) {
    const existing = await client.find(Deployments, nameOf(wanted), namespaceOf(csv));
    await (existing ? client.replace(Deployments, wanted) : client.create(Deployments, wanted));
  }
}

/** What keeps the CSV's Deployments from counting as installed. `reinstall` says that they must be written again. */
export async function deploymentTrouble({ client }: World, csv: Csv, config: Config) {
  for (const wanted of wantedDeployments(csv, config)) {
    const name = nameOf(wanted);
    const existing = await client.find(Deployments, name, namespaceOf(csv));
    if (!existing) return { reinstall: true, message: `installing: missing deployment with name=${name}` };
    if (existing.metadata.labels?.[SPEC_HASH] !== wanted.metadata.labels?.[SPEC_HASH]) {
      return {
        reinstall: true,
        message: `installing: deployment changed old hash=${existing.metadata.labels?.[SPEC_HASH] ?? ''}`,
      };
    }
    const waiting = waitingFor(existing);
    if (waiting)
      return {
        reinstall: false,
        message: `installing: waiting for deployment ${name} to become ready: ${waiting}`,
      };
  }
  return undefined;
}

function waitingFor(deployment: Deployment): string | undefined {
  const { observedGeneration = 0, replicas = 0, updatedReplicas = 0 } = deployment.status ?? {};
  const name = `deployment "${nameOf(deployment)}"`;
  if (observedGeneration < (deployment.metadata.generation ?? 0))
    return `waiting for spec update of ${name} to be observed...`;
  if (replicas > updatedReplicas)
    return `${name} waiting for ${replicas - updatedReplicas} outdated replica(s) to be terminated`;
  const available = conditionOf(deployment, 'Available');
  return available?.status === 'True'
    ? undefined
    : `${name} not available: ${available?.message ?? 'missing condition "Available"'}`;
}
