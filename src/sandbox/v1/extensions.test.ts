import { expect, test } from 'vitest';
import { clusterCatalogOf } from '../../../tests/support/operatorController.ts';
import { reconcileExtension } from './extensions.ts';

const install = { bundle: { name: 'p.v1.0.0', version: '1.0.0' } };

test.each([
  ['is deleted', [], undefined, 'Succeeded'],
  ['is deleted, and it is pinned', [], '1.0.0', 'Succeeded'],
  ['is deleted, and it has a range', [], '1.x', 'Retrying'],
  ['is switched off', [{ name: 'demo', unavailable: true }], undefined, 'Retrying'],
])('an extension stays installed when its catalog %s', async (_, catalogs, version, reason) => {
  const client = { list: () => Promise.resolve(catalogs.map(clusterCatalogOf)) };
  const spec = { source: { catalog: { packageName: 'p', version } } };
  expect(
    await reconcileExtension({ client, catalog: new Map() }, { metadata: {}, spec, status: { install } }),
  ).toMatchObject({ install, conditions: [{ status: 'True' }, { type: 'Progressing', reason }] });
});
