import { randomBytes } from 'node:crypto';
import { expect } from '@playwright/test';
import type { KubeClient } from '../../src/kube/client.ts';
import {
  Crds,
  groupOf,
  namespacedKind,
  Namespaces,
  RoleBindings,
  ServiceAccounts,
} from '../../src/kube/kinds.ts';
import { resourcePath } from '../../src/kube/query.ts';
import { ignoring } from '../../src/kube/transport.ts';
import { Csvs, InstallPlans, OperatorGroups, Subscriptions } from '../../src/olm/kinds.ts';
import { isPlanRunning } from '../../src/olm/classic/status/installPlan.ts';
import { object } from '../../tests/support/fixtures.ts';

const RBAC = 'rbac.authorization.k8s.io';

export const [CATALOG_NAMESPACE, CATALOG] = (process.env.OPERATOR_HUB_TEST_CATALOG ?? 'olm/demo').split('/');

export const instanceKind = (operator) =>
  namespacedKind(`${operator}.example.com/v1`, operator[0].toUpperCase() + operator.slice(1));

/** Arranges and checks through the API server, behind the product's back. */
export class Cluster {
  readonly client: KubeClient;
  private readonly namespaces: string[] = [];
  private readonly settings = [];

  constructor(client: KubeClient) {
    this.client = client;
  }

  /** A namespace that does not exist yet, and is removed after the test. */
  newName() {
    this.namespaces.push(`hub-test-${randomBytes(4).toString('hex')}`);
    return this.namespaces.at(-1);
  }

  async namespace() {
    return (await this.create(Namespaces, undefined, this.newName())).metadata.name;
  }

  /** A namespace with an OperatorGroup, which watches that namespace unless the spec says otherwise. */
  async namespaceWithGroup(spec?) {
    const namespace = await this.namespace();
    await this.create(OperatorGroups, namespace, 'existing', {
      spec: spec ?? { targetNamespaces: [namespace] },
    });
    return namespace;
  }

  create(kind, namespace, name, rest = {}) {
    return this.client.create(kind, object(kind, namespace, name, rest));
  }

  remove(kind, namespace, name) {
    return this.client.delete(kind, { metadata: { namespace, name } });
  }

  list(kind, namespace) {
    return this.client.list({ kind, namespace, labelSelector: '!olm.copiedFrom' });
  }

  subscribe(namespace, name, spec = {}) {
    return this.create(Subscriptions, namespace, name, {
      spec: { name, source: CATALOG, sourceNamespace: CATALOG_NAMESPACE, channel: 'stable', ...spec },
    });
  }

  async expectSucceeded(namespace, ...csvNames) {
    const phases = async () =>
      (await this.list(Csvs, namespace)).map(({ metadata, status }) => [metadata.name, status?.phase]);
    await expect.poll(phases).toEqual(csvNames.map((name) => [name, 'Succeeded']));
  }

  async install(namespace, name) {
    await this.subscribe(namespace, name);
    await expect
      .poll(async () => (await this.client.find(Csvs, `${name}.v1.0.0`, namespace))?.status?.phase)
      .toBe('Succeeded');
    // Real OLM can still be busy with the plan, and with recording the CSV.
    await expect
      .poll(async () => (await this.list(InstallPlans, namespace)).filter(isPlanRunning))
      .toEqual([]);
    await expect
      .poll(async () => (await this.client.find(Subscriptions, name, namespace)).status.installedCSV)
      .toBeTruthy();
  }

  /** A custom resource of an operator from the test catalog. */
  instance(operator, namespace, rest = {}) {
    return this.create(instanceKind(operator), namespace, 'production', { spec: { size: 1 }, ...rest });
  }

  async grant(role, namespace, subject) {
    const roleRef = { apiGroup: RBAC, kind: 'ClusterRole', name: role };
    await this.create(RoleBindings, namespace, `grant-${randomBytes(4).toString('hex')}`, {
      subjects: [subject],
      roleRef,
    });
  }

  /** The token of a new user who holds this ClusterRole in these namespaces, and nothing else. */
  async userToken(role, ...namespaces) {
    const [home] = namespaces;
    const name = `user-${randomBytes(4).toString('hex')}`;
    await this.create(ServiceAccounts, home, name);
    for (const namespace of namespaces)
      await this.grant(role, namespace, { kind: 'ServiceAccount', name, namespace: home });
    const request = { method: 'POST', headers: { 'content-type': 'application/json' }, body: '{}' };
    return (await this.client.json(`${resourcePath(ServiceAccounts, home, name)}/token`, request)).status
      .token;
  }

  /** One of OpenShift's cluster-wide settings, with a loose CRD unless the cluster has the real one. Removed after the test. */
  async openShiftSetting(kind, content, name = 'cluster') {
    const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
    const spec = {
      group: groupOf(kind),
      scope: 'Cluster',
      names: { kind: kind.kind, plural: kind.plural },
      versions: [{ name: 'v1', served: true, storage: true, schema }],
    };
    const crd = await this.create(Crds, undefined, `${kind.plural}.${spec.group}`, { spec }).catch(
      ignoring(409),
    );
    let created;
    await expect(async () => (created = await this.create(kind, undefined, name, content))).toPass();
    this.settings.push(crd ? [Crds, crd] : [kind, created]);
    if (!crd && content.status)
      await this.client.replace(kind, { ...created, status: content.status }, 'status');
  }

  async cleanUp() {
    for (const [kind, setting] of this.settings) await this.client.delete(kind, setting);
    for (const name of this.namespaces) await this.client.delete(Namespaces, { metadata: { name } });
  }
}
