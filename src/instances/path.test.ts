import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { mergePatchBetween } from '../kube/merge/merge.ts';
import { fromYaml, toYaml } from '../kube/yaml.ts';
import { isRecord } from '../text/json.ts';
import { specField } from './field.ts';
import { masked, unmasked } from './passwords.ts';
import { childOf, withValue } from './path.ts';

const key = fc.oneof(fc.constantFrom('a', 'b', 'c', 'constructor', 'x.y'), fc.string({ maxLength: 3 }));
const { fields } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.integer(),
    fc.boolean(),
    fc.string({ unit: 'grapheme' }),
    fc.constantFrom('no', 'y', '1:30', '0755', '2024-01-01', '1e3', '~', '<<', '=', 'a\n b\n'),
    fc.array(tie('value'), { maxLength: 2 }),
    tie('fields'),
  ),
  fields: fc.dictionary(key, tie('value'), { minKeys: 1, maxKeys: 3, noNullPrototype: true }),
}));
const instance = fields.map((spec) => ({ apiVersion: 'a/v1', kind: 'A', metadata: { name: 'a' }, spec }));

/** RFC 7386. */
const patched = (target, patch) =>
  !isRecord(patch)
    ? patch
    : Object.fromEntries([
        ...Object.entries(isRecord(target) ? target : {}).filter(([name]) => !Object.hasOwn(patch, name)),
        ...Object.entries(patch).flatMap(([name, value]) =>
          value === null ? [] : [[name, patched(childOf(target, name), value)]],
        ),
      ]);

test('the patch of two objects turns one into the other', async () => {
  await fc.assert(
    fc.property(
      instance,
      instance,
      (before, after) => void expect(patched(before, mergePatchBetween(before, after))).toEqual(after),
    ),
  );
});

test('any object comes back from YAML, also with a BOM and CRLF', async () => {
  await fc.assert(
    fc.property(instance, (object) => {
      expect(fromYaml(toYaml(object))).toEqual(object);
      expect(fromYaml(`\ufeff---\r\n${toYaml(object).replaceAll('\n', '\r\n')}`)).toEqual(object);
    }),
  );
});

test('dates stay text, and several documents or a bomb are refused', () => {
  expect(fromYaml('metadata: {}\nspec: {since: 2024-01-01, at: 1:30, on: yes}').spec).toMatchObject({
    since: '2024-01-01',
    at: '1:30',
  });
  expect(() => fromYaml('metadata: {}\n---\nmetadata: {}')).toThrow('several documents');
  const aliases = Array.from(
    { length: 30 },
    (_, level) => `a${level + 1}: &a${level + 1} [*a${level}, *a${level}]`,
  );
  expect(() => fromYaml(['metadata: {}', 'a0: &a0 x', ...aliases].join('\n'))).toThrow(/alias/);
});

test('clearing a field removes what it leaves empty, but not an item of a list', () => {
  const object = { keep: 1, a: { b: { c: 1 } }, list: [{ d: 1 }, 2] };
  expect(withValue(object, ['a', 'b', 'c'], undefined)).toEqual({ keep: 1, list: object.list });
  expect(withValue(object, ['list', 0, 'd'], undefined).list).toEqual([{}, 2]);
  expect(withValue(object, ['list', 0], undefined).list).toEqual([2]);
});

test('passwords are masked wherever they are, and follow their items when those are reordered', () => {
  const roots = [
    specField(undefined, [
      { path: 'users[0].pin', 'x-descriptors': ['urn:alm:descriptor:com.tectonic.ui:password'] },
    ]),
  ];
  const users = [{ pin: 'secret-a' }, { pin: 'secret-b' }];
  const metadata = {
    name: 'a',
    annotations: { 'kubectl.kubernetes.io/last-applied-configuration': 'secret-a' },
  };
  const secrets = masked({ metadata, spec: { users, adminPassword: 'secret-c' } }, roots);
  expect(JSON.stringify(secrets.object)).not.toContain('secret-');
  secrets.object.spec.users.reverse();
  expect(unmasked(secrets.object, secrets)).toEqual({
    metadata,
    spec: { users: users.toReversed(), adminPassword: 'secret-c' },
  });
});
