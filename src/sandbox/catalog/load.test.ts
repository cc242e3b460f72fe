import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { scratch } from '../../../tests/support/scratch.ts';
import { hasShared, realCatalogFolder, realPackageManifests } from '../../../tests/support/shared.ts';
import { DEMO_OPERATORS } from './demo.ts';
import { invent, inventedFile } from './invent.ts';
import { filesIn, loadCatalog } from './load.ts';
import { toPackageManifest } from './packageManifest.ts';

const source = {
  metadata: { name: 'demo', namespace: 'olm' },
  spec: { displayName: 'Demo operators', publisher: 'Example' },
};
const load = async (folder) => loadCatalog(await filesIn(folder));
const manifests = ({ catalog }) =>
  JSON.parse(JSON.stringify([...catalog.values()].map((pkg) => toPackageManifest(pkg, source))));

const documents = (name) => invent({ name, blurb: 'Größe', channels: { '1.10': ['1.0.0', '1.1.0'] } });
const json = (values) => values.map((value) => JSON.stringify(value)).join('\n');
const yaml = (values) => values.map((value) => stringify(value)).join('---\n');

test.each([
  ['YAML', { 'a.yaml': yaml(documents('a')) }],
  [
    'YAML with a BOM, CRLF and comments',
    { 'a.yml': `\ufeff# note\n---\n${yaml(documents('a'))}---\n`.replaceAll('\n', '\r\n') },
  ],
  ['JSON with a BOM', { 'a.json': `\ufeff${json(documents('a'))}` }],
  ['UTF-16', { 'a.json': Buffer.from(`\ufeff${json(documents('a'))}`, 'utf16le') }],
  [
    'a file for each document',
    Object.fromEntries(documents('a').map((value, index) => [`a/${9 - index}.json`, json([value])])),
  ],
  [
    'a folder with other files',
    { 'a.json': json(documents('a')), 'README.md': '{', 'ci.yaml': 'a: b', '.indexignore': 'ci.yaml' },
  ],
])('reads %s', async (_form, files) => {
  const [loaded, clean] = [
    await load(scratch(files)),
    await load(scratch({ 'a.json': json(documents('a')) })),
  ];
  expect(loaded.skipped).toEqual([]);
  expect(manifests(loaded)).toEqual(manifests(clean));
  const [csv] = await loaded.catalog.get('a').channels[0].entries[0].bundle.manifests();
  expect(csv.metadata).toMatchObject({ name: 'a.v1.1.0', annotations: { description: 'Größe' } });
});

test.each([
  ['a truncated file', (text) => text.slice(0, -50), /JSON/],
  [
    'a missing bundle',
    (text) => text.slice(0, text.lastIndexOf('\n')),
    /lists bundle bad.v1.1.0, which does not exist/,
  ],
  ['two heads', (text) => text.replace(',"replaces":"bad.v1.0.0"', ''), /has 2 heads/],
  [
    'a bad skipRange',
    (text) => text.replace('"replaces"', '"skipRange":"<v1","replaces"'),
    /"<v1" is not a version range/,
  ],
  [
    'a wrong default channel',
    (text) => text.replace('"1.10"', '"beta"'),
    /default channel "beta" does not exist/,
  ],
  ['a field of the wrong type', (text) => text.replace('"1.10"', '1.1'), /defaultChannel: .*expected string/],
])('skips and names a package with %s, and keeps the one beside it', async (_flaw, spoil, reason) => {
  const folder = scratch({ 'index.json': `${json(documents('good'))}\n${spoil(json(documents('bad')))}` });
  const { catalog, skipped } = await load(folder);
  expect([...catalog.keys()]).toEqual(['good']);
  expect(skipped).toEqual([
    { name: 'bad', file: join(folder, 'index.json'), reason: expect.stringMatching(reason) },
  ]);
});

test('describes a bundle that has only olm.csv.metadata', async () => {
  const [pkg, channel, bundle] = invent({ name: 'a' });
  const value = {
    displayName: 'From metadata',
    crdDescriptions: { owned: [{ name: 'as.a.io', kind: 'A', version: 'v1' }] },
  };
  bundle.properties = [bundle.properties[0], { type: 'olm.csv.metadata', value }];
  const [{ status }] = manifests(await load(scratch({ 'a.json': json([pkg, channel, bundle]) })));
  expect(status.channels[0].currentCSVDesc).toMatchObject({
    displayName: 'From metadata',
    version: '1.0.0',
    customresourcedefinitions: value.crdDescriptions,
  });
});

test('every demo operator loads', async () => {
  expect((await loadCatalog(DEMO_OPERATORS.map(inventedFile))).catalog.size).toBe(DEMO_OPERATORS.length);
});

describe.skipIf(!hasShared)('the real catalog', () => {
  // Go lists images in random order, and entries of one version too.
  function comparable({ metadata: { name, labels }, status }) {
    for (const channel of status.channels) {
      channel.currentCSVDesc.relatedImages?.sort();
      channel.entries.sort((a, b) => (a.version === b.version ? a.name.localeCompare(b.name) : 0));
    }
    return { name, labels, status };
  }

  test("gives the PackageManifests that OLM's package server does", { timeout: 180_000 }, async () => {
    const loaded = await load(realCatalogFolder());
    const ours = new Map(manifests(loaded).map((manifest) => [manifest.metadata.name, manifest]));
    const real = realPackageManifests();
    expect([...ours.keys()].sort()).toEqual(real.map(({ metadata }) => metadata.name).sort());
    for (const manifest of real)
      expect.soft(comparable(ours.get(manifest.metadata.name))).toEqual(comparable(manifest));
    expect(loaded.skipped).toHaveLength(5);
  });
});
