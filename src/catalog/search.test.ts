import * as fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { packageOf } from '../../tests/support/fixtures.ts';
import { hasShared, realPackageManifests } from '../../tests/support/shared.ts';
import { looseList } from '../olm/bundle/annotations.ts';
import { featuresOf } from '../olm/bundle/features.ts';
import { packageOfManifest } from '../olm/classic/package.ts';
import { applyFacets, FACETS, perFacet } from './facets.ts';
import { CatalogSearch } from './search.ts';
import { joinCatalogs, summarize } from './summary.ts';

test.each([
  ['["a", "b, c"]', ['a', 'b, c']],
  ['[fips]', ['fips']],
  ['Not required', ['Not required']],
  ['Database,  Big Data,', ['Database', 'Big Data']],
  ['[1, null]', []],
])('reads the list %s', (text, items) => expect(looseList(text)).toEqual(items));

test('a feature annotation overrides the older list, also in curly quotes', () => {
  const annotations = {
    'operators.openshift.io/infrastructure-features': '["Disconnected", "fips"]',
    'features.operators.openshift.io/disconnected': 'false',
    'features.operators.openshift.io/csi': '“true”',
  };
  expect(featuresOf(annotations)).toEqual(['fips-compliant', 'csi']);
});

test('a blurb is plain text of bounded length', async () => {
  const blurb = `# Title\n**Runs** [things](https://example.com) <b>well</b> ${'and more '.repeat(50)}`;
  const summary = summarize(await packageOf({ name: 'a', blurb }));
  expect(summary.blurb).toMatch(/^Runs things well and more .*…$/);
  expect(summary.blurb.length).toBeLessThanOrEqual(151);
});

test('each facet count is the number of results that choosing that value alone gives', async () => {
  const some = (...values) => fc.subarray(values);
  const summary = fc.record({
    name: fc.constantFrom('a', 'b'),
    catalog: fc.constantFrom('c', 'd'),
    provider: fc.constantFrom('p', 'q', ''),
    categories: some('x', 'y'),
    modes: some('AllNamespaces', 'OwnNamespace'),
    features: some('csi'),
  });
  const isInstalled = ({ name }) => name === 'a';
  await fc.assert(
    fc.property(
      fc.array(summary),
      some('x', 'y'),
      some('p', 'q'),
      some('yes'),
      (packages, category, provider, installed) => {
        const selection = { ...perFacet(() => []), category, provider, installed };
        const { counts } = applyFacets(
          packages.map((summary) => ({ ...summary, offers: [summary] })),
          selection,
          isInstalled,
        );
        for (const facet of FACETS) {
          for (const [value, count] of counts[facet]) {
            expect(
              applyFacets(
                packages.map((summary) => ({ ...summary, offers: [summary] })),
                { ...selection, [facet]: [value] },
                isInstalled,
              ).matches,
            ).toHaveLength(count);
          }
        }
      },
    ),
  );
});

describe.skipIf(!hasShared)('search in the real catalog', () => {
  let packages, search;
  beforeAll(() => {
    packages = joinCatalogs([realPackageManifests().map(packageOfManifest).map(summarize)]);
    search = new CatalogSearch(packages);
  });

  test('every package comes first for its own name', () => {
    expect(packages.filter((summary) => search.search(summary.name)[0] !== summary)).toEqual([]);
  });

  test.each([
    ['promethues', /^prometheus/],
    ['strimzy', /^strimzi/],
    ['graphana', /^grafana/],
    ['cert utils', /^cert-utils/],
    ['certutils', /^cert-utils/],
    ['argo cd', /^argocd/],
    ['postgress', /postgres/],
    ['kafak', /kafka/],
    ['keyclaok operator', /^keycloak/],
    ['elastic serch', /elastic/],
  ])('"%s" finds %s first', (query, name) => expect(search.search(query)[0]?.name).toMatch(name));

  test('nonsense finds nothing, and no text is an error', async () => {
    expect(search.search('qqqqzzzz')).toEqual([]);
    await fc.assert(
      fc.property(fc.string({ unit: 'binary' }), (query) => search.search(query).length <= packages.length),
    );
  });
});
