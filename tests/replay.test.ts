import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { approve } from '../src/engine/steps/approve.ts';
import { Crds, Deployments, Namespaces, Pods } from '../src/kube/kinds.ts';
import { connect } from '../src/kubeconfig/connect.ts';
import { packageOfCsv, PROPERTIES } from '../src/olm/classic/csv.ts';
import { Csvs, InstallPlans, OperatorGroups, PackageManifests, Subscriptions } from '../src/olm/kinds.ts';
import { isWaiting } from '../src/olm/classic/plans.ts';
import { object } from './support/fixtures.ts';
import { startHub } from './support/hub.ts';
import { hasShared, sharedPath } from './support/shared.ts';
import { objectsOf } from './support/states.ts';

// Does to the stand-in what was done to real OLM, and compares the results.

const KINDS = [Subscriptions, InstallPlans, Csvs, OperatorGroups, Deployments, Pods, Crds];
const sorted = (items) => items.map((item) => JSON.stringify(item)).sort();

/** What is the same in every run: no generated name, hash, time or passing condition. */
function essence(objects, namespace, recordedNamespaces) {
  const own = (kind) =>
    objects.filter(
      (found) =>
        found.kind === kind.kind &&
        found.metadata.namespace === namespace &&
        !found.metadata.labels?.['olm.copiedFrom'],
    );
  const generationOf = (name) =>
    own(InstallPlans).find(({ metadata }) => metadata.name === name)?.spec.generation;
  const owners = ({ metadata }) => metadata.ownerReferences?.map(({ name }) => name).sort();
  const crdNames = own(Csvs).flatMap(({ spec }) =>
    spec.customresourcedefinitions.owned.map(({ name }) => name),
  );
  const step = ({ resolving, status, resource: { name, manifest, ...rest } }) => {
    const { kind, replaces, properties } = JSON.parse(manifest);
    const fields = [rest.group, rest.version, rest.kind, rest.sourceName, rest.sourceNamespace];
    return [
      resolving,
      status !== 'Unknown',
      name.replace(/^(.{20}).*-\w{36,}$/, '$1'),
      ...fields,
      kind,
      replaces,
      properties && [
        ...new Set(
          sorted(
            JSON.parse(properties).properties.map(({ type, value }) => [type, Object.entries(value).sort()]),
          ),
        ),
      ],
    ];
  };
  return {
    subscriptions: sorted(
      own(Subscriptions).map(({ metadata, spec, status = {} }) => [
        [
          metadata.name,
          Object.entries(spec).sort(),
          generationOf(metadata.annotations?.['olm.generated-by']),
        ],
        [
          status.state,
          status.currentCSV,
          status.installedCSV,
          status.installPlanGeneration,
          generationOf(status.installPlanRef?.name),
        ],
      ]),
    ),
    plans: sorted(
      own(InstallPlans).map((plan) => {
        const { generation, approval, approved, clusterServiceVersionNames } = plan.spec;
        return [
          generation,
          approval,
          approved,
          clusterServiceVersionNames.toSorted(),
          owners(plan),
          plan.status?.phase,
          sorted(plan.status?.plan?.map(step) ?? []),
        ];
      }),
    ),
    csvs: sorted(
      own(Csvs).map(({ metadata, spec, status = {} }) => [
        [
          metadata.name,
          spec.replaces,
          Object.entries({ ...metadata.annotations, [PROPERTIES]: packageOfCsv({ metadata }) }).sort(),
        ],
        [
          status.phase,
          status.reason,
          status.message,
          status.requirementStatus?.map(({ name, status }) => [name, status]),
        ],
      ]),
    ),
    // A recording leaves out the namespaces of other scenarios.
    copies: sorted(
      objects
        .filter(
          ({ kind, metadata }) =>
            kind === Csvs.kind &&
            metadata.labels?.['olm.copiedFrom'] === namespace &&
            recordedNamespaces.includes(metadata.namespace),
        )
        .map(({ metadata, status }) => [
          metadata.namespace,
          metadata.name,
          status?.phase,
          status?.reason,
          status?.message,
        ]),
    ),
    groups: sorted(
      own(OperatorGroups).map(({ metadata, status }) => [
        status?.namespaces?.toSorted(),
        metadata.annotations?.['olm.providedAPIs'],
      ]),
    ),
    deployments: sorted(
      own(Deployments).map((found) => [
        found.metadata.name,
        found.metadata.labels['olm.owner'],
        owners(found),
        found.status.availableReplicas,
      ]),
    ),
    pods: sorted(own(Pods).map(({ spec, status }) => [spec.containers[0].image, status.phase])),
    crds: sorted(
      objects
        .filter(({ kind, metadata }) => kind === Crds.kind && crdNames.includes(metadata.name))
        .map(({ metadata, status }) => [
          metadata.name,
          status.storedVersions,
          Object.values(metadata.annotations ?? {}),
        ]),
    ),
  };
}

describe.skipIf(!hasShared)('the stand-in, against states recorded from real OLM', () => {
  let hub, client;
  beforeAll(async () => {
    hub = await startHub(['sandbox', '--catalog', sharedPath('states/catalog')]);
    ({ client } = await connect(hub));
    await client.create(Namespaces, object(Namespaces, undefined, 'lantern-system'));
  });
  afterAll(() => hub?.stop());

  const recorded = (state, kind, name) =>
    objectsOf(state).find(
      (found) => found.kind === kind.kind && `${found.metadata.namespace}/${found.metadata.name}` === name,
    );
  const recreate = (kind, { metadata, spec }) =>
    client.create(kind, object(kind, metadata.namespace, metadata.name, { spec }));
  const subscribe = (state, name) => recreate(Subscriptions, recorded(state, Subscriptions, name));

  async function prepare(state, namespace) {
    const group = recorded(state, OperatorGroups, `${namespace}/operators`);
    for (const name of new Set([namespace, ...(group.spec.targetNamespaces ?? [])]))
      await client.create(Namespaces, object(Namespaces, undefined, name));
    await recreate(OperatorGroups, group);
  }

  const untilPhase = (namespace, name, phase) =>
    expect.poll(async () => (await client.find(Csvs, name, namespace))?.status?.phase).toBe(phase);

  async function approveWaiting(namespace) {
    const waiting = async () => (await client.list({ kind: InstallPlans, namespace })).find(isWaiting);
    await expect.poll(async () => approve(client, await waiting()).then(() => true)).toBe(true);
  }

  async function expectAsRecorded(state, namespace) {
    const namespaces = objectsOf(state)
      .filter(({ kind }) => kind === Namespaces.kind)
      .map(({ metadata }) => metadata.name);
    const live = async () => (await Promise.all(KINDS.map((kind) => client.list({ kind })))).flat();
    await expect
      .poll(async () => essence(await live(), namespace, namespaces))
      .toEqual(essence(objectsOf(state), namespace, namespaces));
  }

  test.each([
    ['healthy', 'amberly'],
    ['healthy-multi-namespace', 'verbena'],
    ['unsupported-install-mode', 'flintlock'],
    ['kubernetes-too-old', 'rasper'],
    ['dependency-unavailable', 'emeryl'],
  ])('%s', async (state, name) => {
    await prepare(state, `${name}-system`);
    await subscribe(state, `${name}-system/${name}`);
    await expectAsRecorded(state, `${name}-system`);
  });

  test('upgrade-awaiting-approval, then upgraded', async () => {
    await prepare('upgraded', 'jigsaw-system');
    await subscribe('upgraded', 'jigsaw-system/jigsaw');
    await approveWaiting('jigsaw-system');
    await expectAsRecorded('upgrade-awaiting-approval', 'jigsaw-system');
    await approveWaiting('jigsaw-system');
    await expectAsRecorded('upgraded', 'jigsaw-system');
  });

  test('dependency-awaiting-approval, then dependency-installed', async () => {
    await prepare('dependency-installed', 'anvilite-system');
    await subscribe('dependency-installed', 'anvilite-system/anvilite');
    await expectAsRecorded('dependency-awaiting-approval', 'anvilite-system');
    await approveWaiting('anvilite-system');
    await expectAsRecorded('dependency-installed', 'anvilite-system');
  });

  test('manual-approval-spreads', async () => {
    const [state, namespace] = ['manual-approval-spreads', 'kilnfire-system'];
    await prepare(state, namespace);
    await subscribe(state, `${namespace}/kilnfire`);
    await approveWaiting(namespace);
    await expect.poll(() => client.list({ kind: InstallPlans, namespace })).toHaveLength(2);
    await subscribe(state, `${namespace}/marlin`);
    await expectAsRecorded(state, namespace);
  });

  test('three-operators-shared-plans, then two-of-three-removed, then one-reinstalled', async () => {
    const [state, namespace] = ['three-operators-shared-plans', 'birchen-system'];
    await prepare(state, namespace);
    for (const name of ['birchen', 'cobalt', 'dunlin']) {
      await subscribe(state, `${namespace}/${name}`);
      await untilPhase(namespace, `${name}.v1.0.0`, 'Succeeded');
    }
    await expectAsRecorded(state, namespace);
    for (const name of ['birchen', 'cobalt']) {
      await client.delete(Subscriptions, { metadata: { namespace, name } });
      await client.delete(Csvs, { metadata: { namespace, name: `${name}.v1.0.0` } });
    }
    await expectAsRecorded('two-of-three-removed', namespace);
    await subscribe(state, `${namespace}/cobalt`);
    await expectAsRecorded('one-reinstalled', namespace);
  });

  test("the package server has OLM's quirks", async () => {
    const path = `/apis/${PackageManifests.apiVersion}/namespaces/default/packagemanifests`;
    expect((await client.transport(`${path}?watch=true`)).status).toBe(405);
    expect((await client.json(`${path}?limit=1`)).items.length).toBeGreaterThan(50);
    const found = await client.list({
      kind: PackageManifests,
      namespace: 'default',
      name: 'amberly',
      labelSelector: 'catalog=demo',
    });
    expect(found).toMatchObject([
      {
        metadata: { namespace: 'default' },
        status: recorded('healthy', PackageManifests, 'olm/amberly').status,
      },
    ]);
  });
});
