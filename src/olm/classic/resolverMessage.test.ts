import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { needInWords, parseResolverMessage } from './resolverMessage.ts';

const name = fc
  .stringMatching(/^[a-z][a-z0-9-]{0,8}[a-z0-9]$/)
  .filter((text) => !['or', 'and'].includes(text));
const csv = fc.tuple(name, fc.nat(20)).map(([text, minor]) => `${text}.v1.${minor}.0`);
const bundle = fc.record({ csv, installed: fc.boolean() });
const idOf = ({ csv, installed }) => (installed ? `@existing/ns//${csv}` : `shelf/olm/stable-1.x/${csv}`);
const joined = (bundles, word) =>
  `${bundles.slice(0, -1).map(idOf).join(', ')} ${word} ${idOf(bundles.at(-1))}`;
const several = fc.array(bundle, { minLength: 2, maxLength: 5 });
const predicate = fc.constantFrom(
  'with package: a and with version in range: >=1.0.0 <2.0.0',
  'providing an API with group: a.example.com, version: v1, kind: A or with label: b',
  'with constraint: "properties.exists(p, p.type == \\"x\\")" and message: "needs x, subscription y exists, really"',
);

const clause = fc.oneof(
  name.map((subscription) => [`subscription ${subscription} exists`, { type: 'exists', subscription }]),
  fc
    .tuple(name, bundle)
    .map(([subscription, one]) => [
      `subscription ${subscription} requires ${idOf(one)}`,
      { type: 'requires', subscription, bundles: [one] },
    ]),
  fc
    .tuple(name, several)
    .map(([subscription, bundles]) => [
      `subscription ${subscription} requires at least one of ${joined(bundles, 'or')}`,
      { type: 'requires', subscription, bundles },
    ]),
  fc
    .tuple(name, name, name)
    .map(([catalog, catalogNamespace, subscription]) => [
      `no operators found from catalog ${catalog} in namespace ${catalogNamespace} referenced by subscription ${subscription}`,
      { type: 'no-catalog', subscription, catalog, catalogNamespace },
    ]),
  fc
    .tuple(name, name, name)
    .map(([channel, packageName, subscription]) => [
      `no operators found in channel ${channel} of package ${packageName} in the catalog referenced by subscription ${subscription}`,
      { type: 'no-channel', subscription, packageName, channel },
    ]),
  fc
    .tuple(csv, name)
    .map(([csv, subscription]) => [
      `no operators found with name ${csv} in channel stable of package p in the catalog referenced by subscription ${subscription}`,
      { type: 'no-version', subscription, csv },
    ]),
  csv.map((csv) => [
    `clusterserviceversion ${csv} exists and is not referenced by a subscription`,
    { type: 'unreferenced', csv },
  ]),
  bundle.map((one) => [`bundle ${idOf(one)} is deprecated`, { type: 'deprecated', csv: one.csv }]),
  fc
    .tuple(csv, predicate)
    .map(([csv, needs]) => [
      `bundle ${csv} requires an operator ${needs}`,
      { type: 'dependency', csv, needs },
    ]),
  several.map((bundles) => [
    `${joined(bundles, 'and')} provide Thing (a.example.com/v1)`,
    { type: 'same-api', api: 'Thing (a.example.com/v1)', bundles },
  ]),
  fc
    .tuple(several, name)
    .map(([bundles, packageName]) => [
      `${joined(bundles, 'and')} originate from package ${packageName}`,
      { type: 'same-package', packageName, bundles },
    ]),
);

test('any clauses in any order are read back', async () => {
  await fc.assert(
    fc.property(fc.array(clause, { minLength: 1, maxLength: 6 }), (clauses) => {
      expect(
        parseResolverMessage(`constraints not satisfiable: ${clauses.map(([text]) => text).join(', ')}`),
      ).toEqual(clauses.map(([, parsed]) => parsed));
    }),
  );
});

test('words that it does not know are kept, not dropped', async () => {
  await fc.assert(
    fc.property(fc.array(fc.stringMatching(/^[A-Z][a-z "]{0,12}[a-z]$/), { minLength: 1 }), (pieces) => {
      const texts = parseResolverMessage(`constraints not satisfiable: ${pieces.join(', ')}`).map(
        ({ text }) => text,
      );
      expect(texts.join(', ')).toBe(pieces.join(', '));
    }),
  );
});

test('a requirement becomes words', () => {
  expect(needInWords('with package: etcd and with version in range: >=1.0.0')).toBe(
    'the package etcd in a version >=1.0.0',
  );
});
