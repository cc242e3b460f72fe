import { isDeepStrictEqual } from 'node:util';
import { Deployments, headerOf, Jobs, Namespaces, Pods, ServiceAccounts } from '../../../src/kube/kinds.ts';
import { nameOf, ownerReferenceTo, trueCondition, type Manifest } from '../../../src/kube/objects.ts';
import { shortHash } from '../../../src/sandbox/olm/bundleObjects.ts';
import { ReplicaSets } from './resources.ts';
import type { Store } from './store.ts';
import { create, remove, update } from './writes.ts';

/** One round of what kube-controller-manager does for namespaces, Deployments and Jobs. */
export function runWorkloads(store: Store): void {
  const writer = (kind) => ({
    store,
    actor: 'controller manager',
    resource: store.resources().find((resource) => resource.kind === kind.kind),
  });
  const childrenOf = ({ metadata }: Manifest, kind) =>
    store
      .list(kind, metadata.namespace)
      .filter((child) => child.metadata.ownerReferences?.some(({ uid }) => uid === metadata.uid));
  const setStatus = (object: Manifest, status: object) =>
    update(writer(object), object, { ...object, status }, 'status');
  function addChild(owner: Manifest, kind, metadata: object, spec: object) {
    const ownerReferences = [{ ...ownerReferenceTo(owner), controller: true, blockOwnerDeletion: true }];
    const place = { generateName: `${nameOf(owner)}-`, namespace: owner.metadata.namespace };
    const child = { ...headerOf(kind, ''), metadata: { ...metadata, ...place, ownerReferences }, spec };
    return create(writer(kind), child);
  }
  const addPod = (owner: Manifest) =>
    addChild(owner, Pods, owner.spec.template.metadata, owner.spec.template.spec);

  /** The old pods go once the new ones are ready. */
  function rollOut(deployment: Manifest): void {
    const { replicas = 1, selector, template } = deployment.spec;
    const labels = { ...template.metadata?.labels, 'pod-template-hash': shortHash(template).slice(0, 10) };
    const sets = childrenOf(deployment, ReplicaSets);
    const current =
      sets.find(({ spec }) => isDeepStrictEqual(spec.template, template)) ??
      addChild(deployment, ReplicaSets, { labels }, { replicas, selector, template });
    const pods = childrenOf(current, Pods);
    while (pods.length < replicas) pods.push(addPod(current));
    for (const pod of pods.splice(replicas)) remove(writer(Pods), pod);
    const isReady = (pod: Manifest) => trueCondition(pod, 'Ready');
    const old = sets.filter((set) => set !== current).flatMap((set) => childrenOf(set, Pods));
    if (pods.every(isReady)) for (const pod of old.splice(0)) remove(writer(Pods), pod);
    const ready = [...pods, ...old].filter(isReady).length;
    const [status, reason, message] =
      ready >= replicas
        ? ['True', 'MinimumReplicasAvailable', 'Deployment has minimum availability.']
        : ['False', 'MinimumReplicasUnavailable', 'Deployment does not have minimum availability.'];
    const progress = pods.every(isReady) ? 'NewReplicaSetAvailable' : 'ReplicaSetUpdated';
    setStatus(deployment, {
      observedGeneration: deployment.metadata.generation,
      ...{ replicas: pods.length + old.length, updatedReplicas: pods.length },
      ...{ readyReplicas: ready, availableReplicas: ready },
      conditions: [
        { type: 'Available', status, reason, message },
        { type: 'Progressing', status: 'True', reason: progress },
      ],
    });
  }

  for (const { metadata } of store.list(Namespaces)) {
    const { name: namespace, deletionTimestamp } = metadata;
    if (deletionTimestamp) continue;
    if (!store.get(ServiceAccounts, 'default', namespace))
      create(writer(ServiceAccounts), headerOf(ServiceAccounts, 'default', namespace));
    store.list(Deployments, namespace).forEach(rollOut);
    for (const job of store.list(Jobs, namespace)) {
      const [pod = addPod(job)] = childrenOf(job, Pods);
      if (pod.status.phase === 'Succeeded')
        setStatus(job, { succeeded: 1, conditions: [{ type: 'Complete', status: 'True' }] });
    }
  }
}
