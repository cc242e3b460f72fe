import { expect, test } from 'vitest';
import { withCluster } from './cluster/cluster.ts';
import { Stage } from './support/stage.ts';
import { Tab } from './support/tab.ts';

const operators = [{ name: 'alder' }, { name: 'birch', deprecated: 'Move to alder.' }];

test.each([
  { action: 'install', catalog: 'olm/demo' },
  { action: 'install-extension', catalog: 'demo' },
])('$action says so if the catalog has deprecated the package', (request) =>
  withCluster({ operators, v1: true }, async (cluster) => {
    const notices = async (packageName) => {
      const tab = new Tab(new Stage(packageName, cluster));
      const { concerns } = await tab.propose({ ...request, packageName, namespace: 'operators' });
      return concerns.filter(({ code }) => code === 'deprecated');
    };
    expect(await notices('birch')).toMatchObject([{ level: 'note', message: 'Deprecated: Move to alder.' }]);
    expect(await notices('alder')).toEqual([]);
  }),
);
