import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { ClusterRoleBindings, ClusterRoles, headerOf, RoleBindings } from '../src/kube/kinds.ts';
import { connect } from '../src/kubeconfig/connect.ts';
import { beyond, rightsOf } from '../src/review/permissions.ts';
import { loadRbac } from '../src/review/rights/load.ts';
import { Authorizer } from '../src/review/rights/rbac.ts';
import { invent } from '../src/sandbox/catalog/invent.ts';
import { runHub, startHub } from './support/hub.ts';
import { scratch } from './support/scratch.ts';

const Reviews = {
  apiVersion: 'authorization.k8s.io/v1',
  kind: 'SubjectAccessReview',
  plural: 'subjectaccessreviews',
};

test("the rights that we work out are the API server's, and audit finds an admin", async () => {
  const documents = invent({ name: 'lathe' }).map((value) => JSON.stringify(value));
  const hub = await startHub([
    'sandbox',
    '--catalog',
    scratch({ 'lathe/catalog.json': documents.join('\n') }),
  ]);
  onTestFinished(() => hub.stop());
  const { client } = await connect({ kubeconfig: hub.kubeconfig });
  const run = async (...args) => {
    const { code, stdout, stderr } = await runHub([...args, '--json', '--kubeconfig', hub.kubeconfig]);
    expect(code, stderr).toBe(0);
    return JSON.parse(stdout);
  };
  const bind = (name, subject, namespace) => {
    const kind = namespace ? RoleBindings : ClusterRoleBindings;
    const roleRef = { kind: 'ClusterRole', name };
    return client.create(kind, {
      ...headerOf(kind, `test-${name}`, namespace),
      roleRef,
      subjects: [subject],
    });
  };

  await run('install', 'lathe', '-n', 'shop', '--yes');
  const { operators } = await run('audit', '-n', 'shop');
  expect(operators).toMatchObject([{ package: 'lathe', namespace: 'shop', clusterAdmin: false }]);
  const { name } = operators[0].serviceAccounts[0];
  const own = { kind: 'ServiceAccount', namespace: 'shop', name };
  await client.create(ClusterRoles, {
    ...headerOf(ClusterRoles, 'odd'),
    rules: [
      { apiGroups: ['*'], resources: ['*/scale', 'pods/*'], verbs: ['patch'] },
      { apiGroups: [''], resources: ['secrets'], resourceNames: ['a', '*'], verbs: ['*'] },
      { nonResourceURLs: ['/logs/*'], verbs: ['get'] },
    ],
  });
  await bind('odd', { kind: 'User', name: `system:serviceaccount:shop:${name}` });
  await bind('odd', { kind: 'ServiceAccount', name: 'default' }, 'shop');
  await bind('view', { kind: 'Group', name: 'system:serviceaccounts:shop' });
  await bind('admin', own, 'default');

  const question = fc.record({
    account: fc.constantFrom(
      own,
      { namespace: 'shop', name: 'default' },
      { namespace: 'kube-system', name: 'generic-garbage-collector' },
      { namespace: 'default', name },
    ),
    verb: fc.constantFrom('get', 'list', 'create', 'patch', 'delete', 'impersonate'),
    target: fc.constantFrom(
      ...['pods', 'pods/exec', 'secrets', 'configmaps', 'serviceaccounts', 'nodes'].map((resource) => [
        '',
        resource,
      ]),
      ...['deployments', 'deployments/scale'].map((resource) => ['apps', resource]),
      ['rbac.authorization.k8s.io', 'roles'],
      ...['/logs/a', '/logs', '/version'].map((path) => ['', path]),
    ),
    namespace: fc.constantFrom(undefined, 'shop', 'default'),
    object: fc.constantFrom(undefined, 'a', 'b'),
  });
  const questions = await fc.sample(question, { numRuns: 300, seed: 1 });
  async function disagreements() {
    const authorizer = new Authorizer(await loadRbac(client));
    const answers = [];
    for (const asked of questions) {
      const { account, verb, target, namespace, object } = asked;
      const [group, path] = target;
      const [resource, subresource] = path.split('/');
      const spec = {
        user: `system:serviceaccount:${account.namespace}:${account.name}`,
        groups: [
          'system:authenticated',
          'system:serviceaccounts',
          `system:serviceaccounts:${account.namespace}`,
        ],
        ...(resource
          ? { resourceAttributes: { verb, group, resource, subresource, namespace, name: object } }
          : { nonResourceAttributes: { verb, path } }),
      };
      const { status } = await client.create(Reviews, { ...headerOf(Reviews, ''), spec });
      const wanted = resource
        ? [{ verb, group, resource: path, namespace, clusterWide: !namespace, names: object && [object] }]
        : rightsOf([{ verbs: [verb], nonResourceURLs: [path] }], true);
      answers.push({
        asked,
        theirs: status.allowed,
        ours: beyond(wanted, authorizer.rightsOf([account])).length === 0,
      });
    }
    expect(answers.filter(({ theirs }) => theirs).length).toBeGreaterThan(40);
    expect(answers.filter(({ theirs }) => !theirs).length).toBeGreaterThan(40);
    return answers.filter(({ theirs, ours }) => theirs !== ours);
  }
  // The API server's own view of RBAC lags behind the writes.
  await expect.poll(disagreements).toEqual([]);

  await bind('cluster-admin', own);
  expect((await run('audit')).operators).toContainEqual(
    expect.objectContaining({
      package: 'lathe',
      clusterAdmin: true,
      summary: expect.stringContaining('ClusterRoleBinding test-cluster-admin'),
    }),
  );
});
