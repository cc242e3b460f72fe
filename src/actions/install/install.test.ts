import { expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { object, packageOf } from '../../../tests/support/fixtures.ts';
import { snapshotOf } from '../../../tests/support/states.ts';
import { createdBy } from '../../engine/plan.ts';
import { Namespaces } from '../../kube/kinds.ts';
import { toYamlStream } from '../../kube/yaml.ts';
import { Csvs, OperatorGroups, Subscriptions } from '../../olm/kinds.ts';
import { blockersOf } from './blockers.ts';
import { planInstall } from './plan.ts';
import { completeRequest } from './request.ts';

const group = (namespace, targetNamespaces, name = 'group') =>
  object(OperatorGroups, namespace, name, { spec: { targetNamespaces } });
const provider = (namespace, metadata) =>
  object(Csvs, namespace, 'rival.v1', {
    metadata,
    spec: {
      displayName: 'Rival',
      customresourcedefinitions: {
        owned: [{ name: 'acorns.acorn.example.com', version: 'v1', kind: 'Acorn' }],
      },
    },
  });

async function review(choices, objects = [], invention = {}) {
  const snapshot = snapshotOf(objects, { alsoRead: [Namespaces, OperatorGroups, Subscriptions, Csvs] });
  const request = completeRequest(await packageOf({ name: 'acorn', ...invention }), choices, snapshot);
  return {
    request,
    plan: planInstall(request, snapshot, { gated: false }),
    blockers: blockersOf(request, snapshot).map(({ code }) => code),
  };
}

test.each([
  ['the global namespace', {}, {}, { mode: 'AllNamespaces', namespace: 'operators', approval: 'Automatic' }],
  ['a namespace of its own', {}, { modes: ['OwnNamespace'] }, { mode: 'OwnNamespace', namespace: 'acorn' }],
  [
    'the suggested namespace',
    {},
    { annotations: { 'operatorframework.io/suggested-namespace': 'oak' } },
    { namespace: 'oak' },
  ],
  [
    'a valid namespace',
    {},
    { annotations: { 'operatorframework.io/suggested-namespace': '../x' } },
    { namespace: 'operators' },
  ],
  [
    "the mode of the namespace's group",
    { namespace: 'team' },
    {},
    { mode: 'MultiNamespace', targets: ['a', 'b'] },
  ],
  [
    'Manual for an older version',
    { csv: 'acorn.v1.0.0' },
    { channels: { stable: ['1.0.0', '1.1.0'] } },
    { approval: 'Manual' },
  ],
])('defaults to %s', async (_what, choices, invention, expected) => {
  const { request } = await review(choices, [group('operators'), group('team', ['b', 'a'])], invention);
  expect(request).toMatchObject(expected);
});

test('reuses a fitting group', async () => {
  const { plan, blockers } = await review({ namespace: 'team', mode: 'OwnNamespace' }, [
    group('team', ['team']),
  ]);
  expect({ steps: plan.map(({ name }) => name), blockers }).toEqual({
    steps: ['subscription', 'readiness'],
    blockers: [],
  });
});

test('names that look like numbers or booleans stay text in the YAML', async () => {
  const { plan } = await review({ namespace: 'no', mode: 'SingleNamespace', watched: ['123'] }, [], {
    channels: { '1.10': ['1.0.0'] },
  });
  const documents = parseAllDocuments(toYamlStream(createdBy(plan)), { version: '1.1' }).map((document) =>
    document.toJS(),
  );
  expect(documents).toMatchObject([
    { kind: 'Namespace', metadata: { name: 'no' } },
    { kind: 'Namespace', metadata: { name: '123' } },
    { kind: 'OperatorGroup', spec: { targetNamespaces: ['123'] } },
    { kind: 'Subscription', spec: { channel: '1.10' } },
  ]);
});

const own = { namespace: 'team', mode: 'OwnNamespace' };

test.each([
  ['a bad name', { namespace: 'Team' }, [], 'invalid-request'],
  [
    'a namespace being deleted',
    own,
    [object(Namespaces, undefined, 'team', { metadata: { deletionTimestamp: 'now' } })],
    'invalid-request',
  ],
  [
    'its own namespace as the single one',
    { ...own, mode: 'SingleNamespace', watched: ['team'] },
    [],
    'invalid-request',
  ],
  [
    'one namespace as several',
    { ...own, mode: 'MultiNamespace', watched: ['a', 'a'] },
    [],
    'invalid-request',
  ],
  [
    'a Subscription under another name',
    own,
    [object(Subscriptions, 'team', 'x', { spec: { name: 'acorn' } })],
    'already-installed',
  ],
  [
    'a CSV with no Subscription',
    own,
    [object(Csvs, 'team', 'acorn.v1.0.0', { spec: {} })],
    'already-installed',
  ],
  ['a group of another mode', own, [group('team')], 'operator-group'],
  [
    'a group with other targets',
    { ...own, mode: 'SingleNamespace', watched: ['a'] },
    [group('team', ['b'])],
    'operator-group',
  ],
  ['two groups', own, [group('team', ['team']), group('team', ['team'], 'second')], 'operator-group'],
  ['a provider in the namespace', own, [group('team', ['team']), provider('team')], 'api-conflict'],
  ['a global provider', own, [group('far'), provider('far')], 'api-conflict'],
  [
    'a provider that only runs where we would watch',
    { ...own, mode: 'SingleNamespace', watched: ['far'] },
    [group('far', ['z']), provider('far')],
    'api-conflict',
  ],
])('is blocked by %s', async (_what, choices, objects, code) => {
  expect((await review(choices, objects)).blockers).toEqual([code]);
});

test('is not blocked by a provider that watches elsewhere, nor by a copied CSV', async () => {
  const copy = provider('team', { labels: { 'olm.copiedFrom': 'gone' } });
  expect(
    (await review(own, [group('far', ['far']), provider('far'), group('team', ['team']), copy])).blockers,
  ).toEqual([]);
});

test('watching its own namespace among several needs OwnNamespace too', async () => {
  const several = (watched) =>
    review({ namespace: 'team', mode: 'MultiNamespace', watched }, [], { modes: ['MultiNamespace'] });
  expect((await several(['a', 'b'])).blockers).toEqual([]);
  expect((await several(['a', 'team'])).blockers).toEqual(['unsupported-mode']);
});
