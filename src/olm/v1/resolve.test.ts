import { expect, test } from 'vitest';
import {
  clusterCatalogOf,
  documentsOf,
  PACKAGE,
  recordedClusters,
} from '../../../tests/support/operatorController.ts';
import { nameOf } from '../../kube/objects.ts';
import { invent } from '../../sandbox/catalog/invent.ts';
import { CatalogIndex } from './catalogIndex.ts';
import { nextBundle, nextChoices, outlookOf, selectedCatalogs } from './resolve.ts';

function offerFrom(invention, order = (documents) => documents) {
  const index = new CatalogIndex();
  for (const line of [
    'not JSON',
    '{"schema":"other"}',
    ...order(invent(invention)).map((document) => JSON.stringify(document)),
  ])
    index.add(line);
  return index.finish('demo').get(invention.name).offer;
}

function offersOf(catalogs, selector) {
  const available = catalogs.filter(({ unavailable }) => !unavailable);
  return selectedCatalogs(available.map(clusterCatalogOf), selector).flatMap((catalog) => {
    const index = new CatalogIndex();
    for (const document of documentsOf(catalogs.find(({ name }) => name === nameOf(catalog))))
      index.add(JSON.stringify(document));
    const found = index.finish(nameOf(catalog)).get(PACKAGE);
    return found ? [{ ...found.offer, priority: catalog.spec.priority ?? 0 }] : [];
  });
}

test('the prediction is what real operator-controller answered', () => {
  const cases = recordedClusters().flatMap(({ catalogs, resolutions }) =>
    resolutions.map((resolution) => ({ catalogs, ...resolution })),
  );
  expect(cases.length).toBeGreaterThan(300);
  for (const { catalogs, source, installed, answer } of cases) {
    const choices = nextChoices(offersOf(catalogs, source.selector), source, installed).map(
      ({ catalog, bundle }) => `${catalog}/${bundle.name}`,
    );
    const question = JSON.stringify({ source, installed, catalogs });
    if (choices.length === 1) expect(choices[0], question).toBe(answer);
    else
      expect(answer, question).toContain(
        choices.length > 1 ? 'in multiple catalogs with the same priority' : 'no bundles found',
      );
  }
});

test('upgrades cross from one catalog to another, and stop where two tie', () => {
  const leading = (from, to) => ({ stable: [{ version: to, replaces: from }] });
  const offers = offersOf([
    { name: 'first', channels: leading('1.0.0', '1.1.0') },
    { name: 'second', priority: 1, channels: leading('1.1.0', '1.2.0') },
    { name: 'third', priority: 1, channels: leading('1.2.0', '1.3.0') },
  ]);
  const { ahead, last } = outlookOf(offers, {}, { name: `${PACKAGE}.v1.0.0`, version: '1.0.0' });
  expect(ahead.map(({ version }) => version)).toEqual(['1.1.0', '1.2.0']);
  expect(last.map(({ catalog }) => catalog)).toEqual(['second', 'third']);
});

const INVENTION = {
  name: 'a',
  channels: { stable: ['1.0.0', '1.1.0', '1.2.0'], fast: ['1.2.0', '2.0.0-rc.1', '2.0.0'] },
};
const offer = offerFrom(INVENTION);
function upgradesAhead(offer, source, installed) {
  const { ahead, last } = outlookOf([{ ...offer, priority: 0 }], source, installed);
  return last.length > 0 ? ahead : undefined;
}
const at = (version) => ({ name: `a.v${version}`, version });

test.each([
  [undefined, undefined, '2.0.0'],
  [undefined, ['stable'], '1.2.0'],
  ['1.1.0', undefined, '1.1.0'],
  ['1.1', undefined, '1.1.0'],
  ['>=1.0, <1.2', undefined, '1.1.0'],
  ['1.x, != 1.2.0', undefined, '1.1.0'],
  ['~1.0 || ^3', undefined, '1.0.0'],
  ['<2.0.0', ['fast'], '1.2.0'],
  ['2.0.0-rc.1', undefined, '2.0.0-rc.1'],
  ['>=1.0.0-0 <2.0.0', undefined, '2.0.0-rc.1'],
  ['>1.1 <2', undefined, '1.2.0'],
  ['<= 1.1', undefined, '1.1.0'],
  ['1.0.0 - 1.1.0', undefined, undefined],
  ['3', undefined, undefined],
  ['latest', undefined, undefined],
])('the range %s in channels %s resolves to %s', (version, channels, expected) => {
  expect(nextBundle(offer, { version, channels })?.version).toBe(expected);
});

test('upgrades follow the edges, and cannot jump unless self-certified', () => {
  const versions = (source) => upgradesAhead(offer, source, at('1.0.0'))?.map(({ version }) => version);
  expect(versions({ channels: ['stable'] })).toEqual(['1.1.0', '1.2.0']);
  expect(versions({ version: '1.0.0' })).toEqual([]);
  expect(versions({ version: '1.2.0' })).toBeUndefined();
  expect(versions({ version: '1.2.0', upgradeConstraintPolicy: 'SelfCertified' })).toEqual(['1.2.0']);
});

test('an edge of another channel leads nowhere, and a higher build number wins', () => {
  expect(upgradesAhead(offer, { channels: ['fast'] }, at('1.1.0'))).toBeUndefined();
  const rebuilt = offerFrom({ name: 'a', channels: { stable: ['1.0.0+2', '1.0.0+10', '1.0.0'] } });
  expect(nextBundle(rebuilt, {}).version).toBe('1.0.0+10');
});

test("the order of catalogd's documents does not matter", () => {
  const channels = (offer) => offer.channels.toSorted((a, b) => a.name.localeCompare(b.name));
  expect(channels(offerFrom(INVENTION, (documents) => documents.toReversed()))).toEqual(channels(offer));
});

test.each([
  [{ requires: 'b' }, ['dependencies']],
  [{ modes: ['OwnNamespace'] }, ['not-all-namespaces']],
  [{ modes: ['MultiNamespace'] }, ['no-single-namespace']],
  [{ edit: ([csv]) => (csv.spec.apiservicedefinitions = { owned: [{ name: 'b' }] }) }, ['api-services']],
  [{}, []],
])('%j is known to meet %j', (more, obstacles) => {
  expect(nextBundle(offerFrom({ name: 'a', ...more }), {}).obstacles).toEqual(obstacles);
});
