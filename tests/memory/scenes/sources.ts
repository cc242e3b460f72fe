import { expect } from 'vitest';
import { CatalogSources, PackageManifests } from '../../../src/olm/kinds.ts';
import { CLUSTER, Consoles, MARKETPLACE, OperatorHubs } from '../../../src/olm/openshift/settings.ts';
import { ClusterCatalogs } from '../../../src/olm/v1/types.ts';
import { CATALOG_ADDRESS } from '../../../src/sandbox/olm/world.ts';
import { CATALOG_IMAGE } from '../../../src/sandbox/v1/catalogd.ts';
import { makeNamespace, onOperator } from '../support/estate.ts';
import { eventually, type Stage } from '../support/stage.ts';
import type { Scene } from './scene.ts';

export const formOf = (stage: Stage, changes = {}) => ({
  ...{ ...onOperator(stage), title: '', from: 'address' as const, location: CATALOG_ADDRESS },
  ...{ secrets: '', pollMinutes: '', priority: '0', ...changes },
});

export async function addSource(stage: Stage, address = CATALOG_ADDRESS): Promise<void> {
  await makeNamespace(stage);
  await stage.create(CatalogSources, stage.name, { spec: { sourceType: 'grpc', address } });
  await eventually(async () => expect((await stage.find(CatalogSources)).status).toBeDefined());
}

export async function expectServing(stage: Stage): Promise<void> {
  expect((await stage.find(CatalogSources))?.status?.connectionState.lastObservedState).toBe('READY');
  expect((await stage.list(PackageManifests)).map(({ status }) => status.catalogSource)).toContain(
    stage.name,
  );
}

const expectNoSource = async (stage: Stage) => expect(await stage.find(CatalogSources)).toBeUndefined();

const BROKEN = 'nowhere.example.com:50051';
const edits = {
  'a new priority': (stage: Stage) => stage.edit(CatalogSources, stage.name, { spec: { priority: 7 } }),
};

export const SOURCE_SCENES: Scene[] = [
  {
    name: 'add-source',
    action: 'add-source',
    arrange: async (stage) => (await makeNamespace(stage), { action: 'add-source', form: formOf(stage) }),
    onceDone: ['exists'],
    expectDone: expectServing,
    expectUndone: expectNoSource,
  },
  {
    name: 'edit-source',
    action: 'edit-source',
    async arrange(stage) {
      await addSource(stage, BROKEN);
      return { action: 'edit-source', base: formOf(stage, { location: BROKEN }), wanted: formOf(stage) };
    },
    edits,
    expectDone: expectServing,
    expectUndone: async (stage) => expect((await stage.find(CatalogSources)).spec.address).toBe(BROKEN),
  },
  {
    name: 'remove-source',
    action: 'remove-source',
    arrange: async (stage) => (await addSource(stage), { action: 'remove-source', ...onOperator(stage) }),
    edits,
    onceDone: ['gone'],
    expectDone: expectNoSource,
  },
  {
    name: 'switch-cluster-catalog',
    action: 'switch-source',
    v1: true,
    async arrange(stage) {
      await stage.create(ClusterCatalogs, stage.name, {
        spec: { source: { type: 'Image', image: { ref: CATALOG_IMAGE } } },
      });
      return { action: 'switch-source', namespace: 'olm.v1', name: stage.name, enabled: false };
    },
    expectDone: async (stage) =>
      expect((await stage.find(ClusterCatalogs)).spec.availabilityMode).toBe('Unavailable'),
  },
  {
    name: 'switch-default-source',
    action: 'switch-source',
    arrange: async () => ({
      action: 'switch-source',
      namespace: MARKETPLACE,
      name: 'community',
      enabled: false,
    }),
    edits: {
      async 'another source switched off'(stage) {
        const { sources = [] } = (await stage.find(OperatorHubs, CLUSTER)).spec;
        const added = { name: 'certified', disabled: true };
        await stage.patch(OperatorHubs, CLUSTER, { spec: { sources: [...sources, added] } });
        stage.note(OperatorHubs, CLUSTER, { spec: { sources: [added] } });
      },
    },
    expectDone: async (stage) =>
      expect((await stage.find(OperatorHubs, CLUSTER)).spec.sources).toContainEqual({
        name: 'community',
        disabled: true,
      }),
  },
  {
    name: 'switch-plugin',
    action: 'switch-plugin',
    arrange: async () => ({ action: 'switch-plugin', plugin: 'mine', enabled: true }),
    edits: {
      async 'another plugin switched on'(stage) {
        const { plugins = [] } = (await stage.find(Consoles, CLUSTER)).spec;
        await stage.patch(Consoles, CLUSTER, { spec: { plugins: [...plugins, 'theirs'] } });
        stage.note(Consoles, CLUSTER, { spec: { plugins: ['theirs'] } });
      },
    },
    expectDone: async (stage) =>
      expect(
        (await stage.find(Consoles, CLUSTER)).spec.plugins.filter((name) => name === 'mine'),
      ).toHaveLength(1),
  },
];
