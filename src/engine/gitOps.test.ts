import { expect, test } from 'vitest';
import { deletionConcerns, gitOpsConcern } from './gitOps.ts';

const object = (metadata, kind = 'Subscription') => ({
  apiVersion: 'v1',
  kind,
  metadata: { name: 'a', ...metadata },
});
const ownedBy = (apiVersion, kind, controller = true) => ({
  ownerReferences: [{ apiVersion, kind, name: 'boss', uid: 'boss', controller }],
});
const helm = { annotations: { 'meta.helm.sh/release-name': 'shop' } };
const catalog = object({ name: 'openshift-redhat-operators' }, 'ClusterCatalog');

test.each([
  ['Argo CD', object({ ...helm, labels: { 'argocd.argoproj.io/instance': 'a' } })],
  ['Helm release shop', object(helm)],
  [
    'An ACM OperatorPolicy',
    object({ labels: { 'operatorpolicy.policy.open-cluster-management.io/managed': '' } }),
  ],
  [
    "IBM's Operand Deployment Lifecycle Manager",
    object({ labels: { 'operator.ibm.com/opreq-control': 'true' } }),
  ],
  ['Platform boss', object(ownedBy('example.com/v1', 'Platform'))],
  ['Subscription boss', object(ownedBy('operators.coreos.com/v1alpha1', 'Subscription'))],
  ["OpenShift's cluster-olm-operator", catalog],
])('names %s', (manager, managed) =>
  expect(gitOpsConcern(managed, { spec: { priority: 1 } })).toMatchObject([
    { code: 'gitops', level: 'stop', message: expect.stringContaining(`${manager} manages`) },
  ]),
);

test.each([
  ['an owner that is no controller', object(ownedBy('example.com/v1', 'Platform', false))],
  ['OLM', object(ownedBy('operators.coreos.com/v1alpha1', 'ClusterServiceVersion'), 'Deployment')],
  ['OLM v1', object({ ...helm, ...ownedBy('olm.operatorframework.io/v1', 'ClusterExtension') }, 'Service')],
  ['a label that charts leave in bundles', object({ labels: { 'app.kubernetes.io/managed-by': 'Helm' } })],
  [
    'settings that OpenShift only creates',
    object(
      {
        ...ownedBy('config.openshift.io/v1', 'ClusterVersion'),
        annotations: { 'release.openshift.io/create-only': 'true' },
      },
      'Console',
    ),
  ],
])('does not stop for %s', (_what, free) => expect(gitOpsConcern(free, { spec: { a: 1 } })).toEqual([]));

test('a default ClusterCatalog may be switched off, but not deleted', () => {
  expect(gitOpsConcern(catalog, { spec: { availabilityMode: 'Unavailable' } })).toEqual([]);
  expect(gitOpsConcern(catalog)).toHaveLength(1);
});

test('what goes with its owner is not brought back, unless from Git', () => {
  const operand = object({ ...helm, ...ownedBy('example.com/v1', 'Database') }, 'Service');
  const synced = object({ ...operand.metadata, labels: { 'argocd.argoproj.io/instance': 'a' } });
  expect(deletionConcerns(operand, new Set(['boss']))).toEqual([]);
  expect(deletionConcerns(operand, new Set())).toHaveLength(1);
  expect(deletionConcerns(synced, new Set(['boss']))).toHaveLength(1);
});
