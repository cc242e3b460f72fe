import { Deployments, headerOf, Pods, ServiceAccounts, type Kind } from '../src/kube/kinds.ts';
import {
  nameOf,
  ownerReferenceTo,
  type Crd,
  type KubeObject,
  type Manifest,
  type ObjectMeta,
} from '../src/kube/objects.ts';
import { deploymentsOf } from '../src/olm/classic/csv.ts';
import { Csvs, InstallPlans, OperatorGroups, Subscriptions } from '../src/olm/kinds.ts';
import type { Csv } from '../src/olm/types.ts';
import { manifestsOf } from '../src/sandbox/catalog/invent.ts';
import { podStatus, timestamp } from '../src/sandbox/kubelet/podStatus.ts';

interface Size {
  operators: number;
  namespaces: number;
}

/** The objects that OLM leaves for so many operators. Every tenth has a crashing pod. */
export function generatedCluster({ operators, namespaces }: Size, seed: number): KubeObject[] {
  const place = (index: number) => `team-${seed}-${index % namespaces}`;
  const groups = Array.from({ length: namespaces }, (_, index) => ({
    ...headerOf(OperatorGroups, 'operators', place(index)),
    spec: { targetNamespaces: [place(index)] },
  }));
  return [
    ...groups,
    ...Array.from({ length: operators }, (_, index) =>
      installedOperator(`op${seed}x${index}`, place(index), index % 10 === 9),
    ).flat(),
  ];
}

export function installedOperator(name: string, namespace: string, crashing: boolean): Manifest[] {
  const [csv, crd] = manifestsOf({ name }, '1.0.0') as [Csv, Crd];
  const [{ name: app, spec }] = deploymentsOf(csv) as [ReturnType<typeof deploymentsOf>[number]];
  const header = (kind: Kind, objectName: string, more: Partial<ObjectMeta> = {}) => {
    const { metadata, ...rest } = headerOf(kind, objectName, namespace);
    return { ...rest, metadata: { ...metadata, uid: `${kind.kind}-${objectName}`, ...more } };
  };
  const csvName = nameOf(csv);
  const subscription = {
    ...header(Subscriptions, name),
    spec: { name, channel: 'stable', source: 'demo', sourceNamespace: 'olm' },
    status: {
      state: 'AtLatestKnown',
      currentCSV: csvName,
      installedCSV: csvName,
      installPlanRef: { name: `install-${name}` },
      lastUpdated: timestamp(),
    },
  };
  const pod = {
    ...header(Pods, `${app}-abc-xyz`, {
      labels: spec.selector?.matchLabels,
      ownerReferences: [ownerReferenceTo(header(Deployments, `${app}-abc`))],
    }),
    spec: spec.template?.spec ?? { containers: [] },
  };
  return [
    subscription,
    {
      ...header(InstallPlans, `install-${name}`, { ownerReferences: [ownerReferenceTo(subscription)] }),
      spec: { approval: 'Automatic', approved: true, clusterServiceVersionNames: [csvName] },
      status: { phase: 'Complete' },
    },
    {
      ...header(Csvs, csvName, { annotations: csv.metadata.annotations }),
      spec: csv.spec,
      status: { phase: 'Succeeded' },
    },
    { ...crd, status: { conditions: [{ type: 'Established', status: 'True' }] } },
    {
      ...header(Deployments, app, { labels: { 'olm.owner': csvName } }),
      spec,
      status: { updatedReplicas: 1, availableReplicas: 1 },
    },
    { ...pod, status: podStatus(pod, crashing ? 'crash-loop' : 'running') },
    header(ServiceAccounts, app),
  ];
}
