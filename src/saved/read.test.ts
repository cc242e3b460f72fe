import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { object } from '../../tests/support/fixtures.ts';
import { hasShared, sharedPath } from '../../tests/support/shared.ts';
import { Events } from '../kube/kinds.ts';
import { toYaml, toYamlStream } from '../kube/yaml.ts';
import { examineFile } from '../observer/examine.ts';
import { OperatorGroups, Subscriptions } from '../olm/kinds.ts';
import { answersIn, toStored } from './format.ts';
import { contentsOf, savedCluster } from './read.ts';

const text = fc.string({ unit: 'grapheme', maxLength: 12 });
const subscription = fc
  .record({
    name: fc.stringMatching(/^[a-z]{1,8}$/),
    channel: fc.oneof(text, fc.constantFrom('1.0', 'no', '2024-01-01', '---', '"}')),
  })
  .map(({ name, channel }) =>
    object(Subscriptions, 'ns', name, { spec: { name, channel, source: 'demo', sourceNamespace: 'olm' } }),
  );
const subscriptions = fc.array(subscription, { minLength: 1, maxLength: 4 });
const asList = (items) => ({ apiVersion: 'v1', items, kind: 'List' });

const FORMS = {
  json: (items) => JSON.stringify(asList(items), null, 4),
  yaml: (items) => toYaml(asList(items)),
  crlf: (items) => toYaml(asList(items)).replaceAll('\n', '\r\n'),
  documents: (items) => `---\n${toYamlStream(items)}---\n`,
  'JSON documents': (items) => items.map((item) => JSON.stringify(item)).join('\n---\n'),
  'lists one after another': (items) => items.map((item) => JSON.stringify(asList([item]))).join('\n'),
  array: (items) => JSON.stringify(items),
  "the API server's list": (items) =>
    JSON.stringify({
      apiVersion: Subscriptions.apiVersion,
      kind: 'SubscriptionList',
      items: items.map(({ metadata, spec }) => ({ metadata, spec })),
    }),
};

test.each(Object.entries(FORMS))('%s gives the same objects', async (_name, write) => {
  await fc.assert(
    fc.property(subscriptions, (items) => void expect(contentsOf('f', write(items)).objects).toEqual(items)),
  );
});

test.each(['json', 'yaml'])('a List in %s that is cut anywhere is refused', async (form) => {
  await fc.assert(
    fc.property(subscriptions, fc.nat(), (items, position) => {
      const whole = FORMS[form](items).trimEnd();
      expect(() => savedCluster('f', contentsOf('f', whole.slice(0, position % whole.length)))).toThrow(
        /truncated|holds no OLM objects/,
      );
    }),
  );
});

test('bombs of aliases and nesting are refused', () => {
  const aliases = Array.from(
    { length: 30 },
    (_, level) => `a${level + 1}: &a${level + 1} [*a${level}, *a${level}]`,
  );
  for (const bomb of [['a0: &a0 x', ...aliases].join('\n'), `{"a":${'['.repeat(5000)}${']'.repeat(5000)}}`])
    expect(() => contentsOf('f', bomb)).toThrow('larger or deeper');
});

test('a snapshot of a later format is refused by name', () => {
  expect(() => contentsOf('f', JSON.stringify({ ...asList([]), operatorHub: { format: 3 } }))).toThrow(
    'newer operator-hub',
  );
});

test('a snapshot of format 1 opens, and "none" in it is not "unread"', async () => {
  const read = [Subscriptions, OperatorGroups].map(({ apiVersion, kind }) => ({ apiVersion, kind }));
  const items = [
    object(Subscriptions, 'ns', 'a', { spec: { name: 'a', source: 'demo', sourceNamespace: 'olm' } }),
  ];
  const saved = JSON.stringify({
    ...asList(items),
    operatorHub: { format: 1, takenAt: '2027-01-04T10:00:00.000Z', read, answers: {} },
  });
  expect((await examineFile(savedCluster('f', contentsOf('f', saved)))).findings).toMatchObject([
    { code: 'no-operator-group' },
  ]);
});

describe.skipIf(!hasShared)('a snapshot that an earlier release wrote', () => {
  const read = (name) => readFileSync(sharedPath('released/4cd555c', name), 'utf8');
  const contents = () => contentsOf('f', read('snapshot-1.json'));

  test('gives its recorded findings', async () => {
    const { findings } = await examineFile(savedCluster('f', contents()));
    expect(findings.map(({ code, severity, subject }) => ({ code, severity, subject }))).toEqual(
      JSON.parse(read('snapshot-1.findings.json')),
    );
  });

  test('has each of its answers found', async () => {
    const { objects, record } = contents();
    const keys = Object.keys(record.answers);
    for (const key of keys) record.answers[key].unread = key;
    const { answers } = await examineFile(savedCluster('f', { objects, record }));
    expect([...answers.values()].map(({ unread }) => unread)).toEqual(expect.arrayContaining(keys));
  });
});

test('a stored need is found in any order of its fields, and only by the same need', () => {
  const query = { kind: Events, namespace: 'ns', fieldSelector: 'type=Warning' };
  const stored = Object.entries(JSON.parse(JSON.stringify(toStored({ what: 'objects', query }))));
  const answers = [{ need: Object.fromEntries(stored.reverse()), unread: 'told' }];
  const answerTo = answersIn({ format: 2, answers }, []);
  expect(answerTo({ what: 'objects', query })).toEqual({ unread: 'told' });
  expect(answerTo({ what: 'objects', query: { ...query, fieldSelector: undefined } })).toBeUndefined();
});
