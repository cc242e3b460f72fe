import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hasShared, realCatalogFolder } from '../../../tests/support/shared.ts';
import { filesIn, loadCatalog } from '../../sandbox/catalog/load.ts';
import { changeOfRights, reportOnCsv } from './report.ts';

const RBAC = 'rbac.authorization.k8s.io';
const rule = (verbs, resources, group = '', resourceNames = undefined) => ({
  apiGroups: [group],
  resources: resources.split(' '),
  verbs: verbs.split(' '),
  resourceNames,
});
const role = (name, rules, rest) => ({ kind: 'ClusterRole', metadata: { name }, rules, ...rest });
const ACCOUNT = { kind: 'ServiceAccount', name: 'op', namespace: 'ns' };
const binding = (name, subject = ACCOUNT, namespace = undefined) => ({
  kind: namespace ? 'RoleBinding' : 'ClusterRoleBinding',
  metadata: { name: 'b', namespace },
  roleRef: { kind: 'ClusterRole', name },
  subjects: [subject],
});
const csvOf = (rules = [], name = 'a.v1') => ({
  metadata: { name, namespace: 'ns', uid: name, annotations: { 'olm.targetNamespaces': '' } },
  spec: { install: { spec: { permissions: [{ serviceAccountName: 'op', rules }] } } },
});
const reportOf = (objects, unread = [], csv = csvOf()) => reportOnCsv(csv, { objects, unread });
const texts = (lines) => lines.map(({ text }) => text);
const changeOf = (incoming, objects = [], targets = ['ns']) =>
  changeOfRights(incoming, { objects, unread: [] }, { namespace: 'ns', targets });

test.each([
  [ACCOUNT, true],
  [{ kind: 'User', name: 'system:serviceaccount:ns:op' }, true],
  [{ kind: 'Group', name: 'system:serviceaccounts:ns' }, true],
  [{ kind: 'Group', name: 'system:authenticated' }, true],
  [{ kind: 'Group', name: 'system:serviceaccounts:other' }, false],
  [{ ...ACCOUNT, namespace: 'other' }, false],
])('cluster-admin bound to %j', (subject, clusterAdmin) =>
  expect(reportOf([binding('cluster-admin', subject)])).toMatchObject({ clusterAdmin }),
);

test.each([
  [[rule('bind', 'clusterroles', RBAC), rule('create', 'clusterrolebindings', RBAC)], 'bind any role'],
  [[rule('escalate patch', 'clusterroles', RBAC)], 'add any right'],
  [[rule('impersonate', 'users')], 'act as any user'],
  [[rule('create', '*/token')], 'act as any ServiceAccount'],
  [[rule('bind', 'clusterroles', RBAC, ['view']), rule('create', 'clusterrolebindings', RBAC)], 'Not a'],
  [[rule('create', 'clusterroles clusterrolebindings', RBAC)], 'Not a'],
  [[rule('create', 'deployments', 'apps')], 'Not a cluster admin. Across the cluster, it can run pods'],
  [[{ nonResourceURLs: ['*'], verbs: ['*'] }], /^Not a cluster admin\.$/],
])('the verdict on %j', (rules, words) =>
  expect(reportOf([role('r', rules), binding('r')]).summary).toMatch(words),
);

test('cluster-admin in one namespace is listed, and makes no cluster admin', () =>
  expect(reportOf([binding('cluster-admin', ACCOUNT, 'shop')])).toMatchObject({
    clusterAdmin: false,
    serviceAccounts: [{ rights: [{ text: 'do anything to every resource in namespace shop' }] }],
  }));

test('what cannot be read is unknown, unless the CSV alone decides', () => {
  expect(reportOf([], ['ClusterRoleBinding'], csvOf([rule('get', 'pods')]))).toMatchObject({
    clusterAdmin: null,
    summary: expect.stringMatching(/unknown.*ClusterRoleBindings/),
    serviceAccounts: [{ rights: expect.arrayContaining([{ text: 'get pods across the cluster' }]) }],
  });
  expect(reportOf([], ['ClusterRole'], csvOf([rule('*', '*', '*')])).clusterAdmin).toBe(true);
  expect(reportOf([], ['RoleBinding']).clusterAdmin).toBe(false);
});

test.each([
  [['ns'], ['get pods in namespace ns']],
  [['a', 'b'], ['get pods in namespaces a, b and ns']],
  [[''], ['get pods across the cluster', 'read namespaces across the cluster']],
])('namespaced rules for the targets %j', (targets, lines) =>
  expect(texts(changeOf({ csv: csvOf([rule('get', 'pods')]) }, [], targets).permissions.added)).toEqual(
    lines,
  ),
);

test('a role that the bundle only names is read, through aggregation that loops', () => {
  const gathers = (label) => ({
    aggregationRule: { clusterRoleSelectors: [{ matchLabels: { [label]: 'y' } }] },
  });
  const live = [
    role('outer', [], { ...gathers('a'), metadata: { name: 'outer', labels: { b: 'y' } } }),
    role('inner', [], { ...gathers('b'), metadata: { name: 'inner', labels: { a: 'y' } } }),
    role('leaf', [rule('delete', 'pods')], { metadata: { name: 'leaf', labels: { b: 'y' } } }),
  ];
  const { permissions } = changeOf({ csv: csvOf(), manifests: [binding('outer')] }, live);
  expect(texts(permissions.added)).toEqual(['delete pods across the cluster']);
});

test('what a bundle grants to others is shown once', () => {
  const manifests = [binding('cluster-admin', { kind: 'Group', name: 'guests' })];
  expect(changeOf({ csv: csvOf(), manifests })).toMatchObject({
    verdict: { clusterAdmin: false },
    permissions: {
      added: expect.arrayContaining([
        { text: expect.stringMatching(/^let Group guests do anything/), escalation: 'can change anything' },
      ]),
    },
  });
  expect(changeOf({ csv: csvOf(), installed: csvOf(), manifests }, manifests).permissions.added).toEqual([]);
});

test("an upgrade loses the old CSV's roles, and keeps what others granted", () => {
  const made = { ...binding('old'), metadata: { name: 'made', labels: { 'olm.owner': 'a.v1' } } };
  const live = [role('old', [rule('get', 'nodes')]), made, role('r', [rule('get', 'pods')]), binding('r')];
  const { permissions } = changeOf({ installed: csvOf(), csv: csvOf([rule('get', 'pods')], 'a.v2') }, live);
  expect(permissions).toEqual({ added: [], removed: [{ text: 'get nodes across the cluster' }] });
});

test.skipIf(!hasShared)('kube-green 0.6.0 may delete every Secret, so 0.7.0 does not gain that', async () => {
  const { catalog } = await loadCatalog(await filesIn(join(realCatalogFolder(), 'kube-green')));
  const bundles = catalog
    .get('kube-green')
    .channels.flatMap(({ entries }) => entries.map(({ bundle }) => bundle));
  const [old, next] = await Promise.all(
    ['0.6.0', '0.7.0'].map(async (wanted) => {
      const manifests = await bundles.find(({ version }) => version === wanted).manifests();
      return { manifests, csv: manifests.find(({ kind }) => kind === 'ClusterServiceVersion') };
    }),
  );
  // The bundle's binding names this namespace.
  const placement = { namespace: 'operators', targets: [''] };
  const install = changeOfRights(old, { objects: [], unread: [] }, placement);
  expect(texts(install.permissions.added).join('\n')).toMatch(/delete.* secrets.* across the cluster/);
  const upgrade = changeOfRights(
    { ...next, installed: old.csv },
    { objects: old.manifests, unread: [] },
    placement,
  );
  expect(texts(upgrade.permissions.added).join('\n')).not.toContain('secrets');
});
