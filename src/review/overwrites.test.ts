import { expect, test } from 'vitest';
import { recordedClient } from '../../tests/support/recordedClient.ts';
import { liveLookup } from '../kube/lookup.ts';
import { loadReview } from './load.ts';

const OLM = 'operators.coreos.com/v1alpha1';
const object = (apiVersion, kind, name, rest = {}) => ({
  apiVersion,
  kind,
  ...rest,
  metadata: { name, namespace: 'ns', ...rest.metadata },
});
const csv = (name, rest) => object(OLM, 'ClusterServiceVersion', name, { spec: {}, ...rest });
const planOf = (generation, manifests) =>
  object(OLM, 'InstallPlan', `plan-${generation}`, {
    spec: { generation, clusterServiceVersionNames: [manifests[0].metadata.name] },
    status: {
      plan: manifests.map((manifest) => ({
        resolving: manifests[0].metadata.name,
        resource: {
          group: manifest.apiVersion.split('/').at(-2),
          version: manifest.apiVersion.split('/').at(-1),
          kind: manifest.kind,
          name: manifest.metadata.name,
          manifest: JSON.stringify(manifest),
        },
      })),
    },
  });

/** The stops of an upgrade from a bundle that shipped `before` to one that ships `next`. */
async function stopsOf({ before = [], next = before, live = [], spec = {}, metadata = {} }) {
  const installed = csv('a.v1', { spec, metadata: { uid: 'v1' } });
  const plan = planOf(2, [csv('a.v2', { spec, metadata }), ...next]);
  const subscription = object(OLM, 'Subscription', 'a', {
    spec: {},
    status: { currentCSV: 'a.v2', installedCSV: 'a.v1' },
  });
  const client = recordedClient([installed, subscription, planOf(1, [installed, ...before]), plan, ...live]);
  return (await loadReview(liveLookup(client), plan)).concerns.map(({ code }) => code);
}

const owned = { ownerReferences: [{ uid: 'v1' }] };
const service = (spec, metadata) => object('v1', 'Service', 'a-service', { spec, metadata });

test('a Role in a version that is gone passes, and is still checked for what it overwrites', async () => {
  const role = (version, verb) =>
    object(`rbac.authorization.k8s.io/${version}`, 'Role', 'r', {
      rules: [{ verbs: [verb], resources: ['pods'] }],
    });
  const next = [role('v1beta1', 'get')];
  expect(await stopsOf({ next })).toEqual([]);
  expect(await stopsOf({ next, live: [role('v1', 'list')] })).toEqual(['would-overwrite']);
  expect(await stopsOf({ next: [object('policy/v1beta1', 'PodDisruptionBudget', 'b')] })).toEqual([
    'api-missing',
  ]);
});

test.each([
  ['None', '10.0.0.1', ['immutable-field']],
  ['10.0.0.2', 'None', ['immutable-field']],
  ['None', 'None', []],
  ['', '10.0.0.1', []],
  [undefined, 'None', []],
])('a Service with clusterIP %j over %j', async (wanted, clusterIP, stops) => {
  const [before, next] = [[service({})], [service({ clusterIP: wanted })]];
  expect(await stopsOf({ before, next, live: [service({ clusterIP }, owned)] })).toEqual(stops);
});

test("a Service that OLM rewrote for the operator's webhooks is still the bundle's own", async () => {
  const before = [service({ ports: [{ port: 8443 }], selector: { app: 'a' } })];
  const rewritten = { ports: [{ port: 8443 }, { port: 443 }], selector: { name: 'a' } };
  const spec = { webhookdefinitions: [{ deploymentName: 'a' }] };
  expect(await stopsOf({ before, spec, live: [service(rewritten, owned)] })).toEqual([]);
  expect(await stopsOf({ before, spec, live: [service(rewritten)] })).toEqual(['would-overwrite']);
  expect(await stopsOf({ before, live: [service(rewritten, owned)] })).toEqual(['would-overwrite']);
});

test.each([
  [{ labels: { 'config.openshift.io/inject-trusted-cabundle': 'true' } }, 'ca-bundle.crt'],
  [{ annotations: { 'service.beta.openshift.io/inject-cabundle': 'true' } }, 'service-ca.crt'],
])('only the CA that OpenShift injects for %j is no loss', async (mark, key) => {
  const map = (data, metadata) => object('v1', 'ConfigMap', 'ca', { data, metadata });
  const before = [map(undefined, mark)];
  expect(await stopsOf({ before, live: [map({ [key]: 'x' }, mark)] })).toEqual([]);
  expect(await stopsOf({ before, live: [map({ [key]: 'x', mine: 'y' }, mark)] })).toEqual([
    'would-overwrite',
  ]);
  expect(await stopsOf({ before, live: [map({ [key]: 'x' })] })).toEqual(['would-overwrite']);
});

test.each([
  [{ annotations: { 'olm.operatorNamespace': 'other' } }, ['bundle-unsupported']],
  [{ labels: { 'olm.copiedFrom': 'ns' } }, ['bundle-unsupported']],
  [{ annotations: { 'olm.operatorNamespace': 'ns' } }, []],
])('a CSV with %j', async (metadata, stops) => expect(await stopsOf({ metadata })).toEqual(stops));
