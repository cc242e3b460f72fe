import { expect, test } from 'vitest';
import { clusterCatalogOf, documentsOf, PACKAGE } from '../../../tests/support/operatorController.ts';
import { CatalogIndex } from '../../olm/v1/catalogIndex.ts';
import { draftExtensionChange } from './change.ts';

const extension = {
  metadata: { name: PACKAGE },
  spec: { source: { catalog: { packageName: PACKAGE, version: '1.0.0' } } },
  status: { install: { bundle: { name: `${PACKAGE}.v1.0.0`, version: '1.0.0' } } },
};
const leadingTo = (version) => ({ stable: [{ version, replaces: '1.0.0' }] });

async function concernsWith(catalogs) {
  const client = {
    find: () => Promise.resolve(extension),
    list: () => Promise.resolve(catalogs.map(clusterCatalogOf)),
  };
  function read(_part, { catalog }) {
    const index = new CatalogIndex();
    for (const document of documentsOf(catalogs.find(({ name }) => name === catalog)))
      index.add(JSON.stringify(document));
    const found = index.finish(catalog).get(PACKAGE);
    return Promise.resolve(found?.offer ?? null);
  }
  const [base, wanted] = ['1.0.0', '1.x'].map((version) => ({ channels: [], version }));
  const { concerns } = await draftExtensionChange(
    { client, catalogs: { read } },
    { name: PACKAGE, base, wanted },
  );
  return concerns.filter(({ code }) => code !== 'bundle-unsupported');
}

test('a bundle that is not deprecated is predicted before one from a catalog of higher priority', async () => {
  expect(
    await concernsWith([
      { name: 'high', priority: 9, channels: leadingTo('1.2.0'), deprecated: { versions: ['1.2.0'] } },
      { name: 'low', channels: leadingTo('1.1.0') },
      { name: 'empty' },
    ]),
  ).toMatchObject([{ code: 'upgrade-follows', message: expect.stringContaining('to 1.1.0 at once') }]);
});

test('catalogs that tie are named, and no upgrade is promised', async () => {
  expect(
    await concernsWith([
      { name: 'east', channels: leadingTo('1.2.0') },
      { name: 'west', channels: leadingTo('1.1.0') },
    ]),
  ).toMatchObject([{ code: 'catalog-ambiguous', message: expect.stringContaining('east and west') }]);
});
