import { expect, test } from 'vitest';
import {
  clusterCatalogOf,
  documentsOf,
  PACKAGE,
  recordedClusters,
} from '../../../tests/support/operatorController.ts';
import { nameOf } from '../../kube/objects.ts';
import { loadCatalog } from '../catalog/load.ts';
import { resolve } from './resolver.ts';

async function packageOf(invented) {
  const documents = () => documentsOf(invented).map((document) => ({ text: '', parse: () => document }));
  const { catalog, skipped } = await loadCatalog([{ path: invented.name, documents }]);
  expect(skipped).toEqual([]);
  return catalog.get(PACKAGE);
}

test('it gives the bundle or the error that real operator-controller gave', async () => {
  const clusters = recordedClusters();
  expect(clusters.length).toBeGreaterThan(20);
  for (const { catalogs, resolutions } of clusters) {
    const packages = new Map();
    for (const invented of catalogs) packages.set(invented.name, await packageOf(invented));
    const answerTo = ({ source, installed }) => {
      try {
        const { catalog, bundle } = resolve(
          catalogs.map(clusterCatalogOf),
          (found) => packages.get(nameOf(found)),
          { packageName: PACKAGE, ...source },
          installed,
        );
        return `${nameOf(catalog)}/${bundle.name}`;
      } catch (error) {
        return error.message;
      }
    };
    expect(resolutions.map((asked) => ({ ...asked, answer: answerTo(asked) }))).toEqual(resolutions);
  }
});

test('one catalog that is not served holds up every extension that selects it', async () => {
  const demo = { name: 'demo', channels: { stable: [{ version: '1.0.0' }] } };
  const pkg = await packageOf(demo);
  const catalogs = [clusterCatalogOf(demo), { ...clusterCatalogOf({ name: 'typo' }), status: undefined }];
  expect(() => resolve(catalogs, () => pkg, { packageName: PACKAGE })).toThrow(
    'catalog "typo" is not being served',
  );
  const selector = { matchLabels: catalogs[0].metadata.labels };
  expect(resolve(catalogs, () => pkg, { packageName: PACKAGE, selector }).bundle.version).toBe('1.0.0');
});
