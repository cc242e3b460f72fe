import { expect } from 'vitest';
import {
  ConfigMaps,
  Deployments,
  namespacedKind,
  Namespaces,
  Pods,
  Secrets,
} from '../../../src/kube/kinds.ts';
import { nameOf, trueCondition } from '../../../src/kube/objects.ts';
import { Csvs, InstallPlans, OperatorGroups, Subscriptions } from '../../../src/olm/kinds.ts';
import { ClusterExtensions } from '../../../src/olm/v1/types.ts';
import type { Invention } from '../../../src/sandbox/catalog/invent.ts';
import { object } from '../../support/fixtures.ts';
import { eventually, type Stage } from './stage.ts';

/** In every password that a user writes. */
export const PASSWORD = 'hunter2';

const CHANNELS = { stable: ['1.0.0'], fast: ['1.0.0', '2.0.0'] };
export const WITH_UPGRADE = { stable: ['1.0.0', '1.1.0'], fast: ['1.0.0', '1.1.0', '2.0.0'] };

/** Its bundle ships a Secret and a ConfigMap for its users to edit. */
export const operatorNamed = (name: string, more?: Partial<Invention>): Invention => ({
  name,
  kinds: ['Database'],
  channels: CHANNELS,
  edit: (manifests) =>
    manifests.push(
      object(Secrets, undefined, 'license', { data: { key: btoa('trial') } }),
      object(ConfigMaps, undefined, 'tuning', { data: { workers: '1' } }),
    ),
  ...more,
});

export const databasesOf = ({ name }: Stage) => namespacedKind(`${name}.example.com/v1`, 'Database');
export const crdNameOf = ({ name }: Stage) => `databases.${name}.example.com`;
export const onOperator = ({ name }: Stage) => ({ namespace: name, name });
export const onPackage = ({ name }: Stage) => ({ namespace: name, packageName: name });
export const secretData = (key: string) => ({ data: { [key]: btoa(`${PASSWORD}-${key}`) } });

export async function makeNamespace(stage: Stage, groups = ['own']): Promise<void> {
  await stage.create(Namespaces, stage.name);
  for (const name of groups)
    await stage.create(OperatorGroups, name, { spec: { targetNamespaces: [stage.name] } });
}

export const subscribe = (stage: Stage, spec: object = {}, name = stage.name) =>
  stage.create(Subscriptions, name, {
    spec: {
      ...{ name: stage.name, channel: 'stable', source: 'demo', sourceNamespace: 'olm' },
      ...{ installPlanApproval: 'Automatic', ...spec },
    },
  });

export const waitingPlan = (stage: Stage) =>
  eventually(async () => {
    const plan = (await stage.list(InstallPlans)).find(({ spec }) => !spec.approved);
    expect(plan?.status?.phase).toBe('RequiresApproval');
    expect((await stage.find(Subscriptions)).status.installPlanRef.name).toBe(nameOf(plan));
    return plan;
  });

async function expectPodReady(stage: Stage): Promise<void> {
  const pods = (await stage.list(Pods)).filter(
    ({ metadata }) => metadata.labels?.app === `${stage.name}-operator`,
  );
  expect(
    pods.some((pod) => trueCondition(pod, 'Ready')),
    'a pod is ready',
  ).toBe(true);
}

export async function expectRunning(stage: Stage, version?: string, spec: object = {}): Promise<void> {
  const csvs = await stage.list(Csvs);
  expect(csvs).toMatchObject([{ spec: version ? { version } : {}, status: { phase: 'Succeeded' } }]);
  expect(await stage.list(Subscriptions)).toMatchObject([
    { spec: { installPlanApproval: 'Automatic', ...spec }, status: { installedCSV: nameOf(csvs[0]) } },
  ]);
  expect(await stage.list(OperatorGroups)).toHaveLength(1);
  await expectPodReady(stage);
}

export async function expectExtensionRunning(stage: Stage, version: string): Promise<void> {
  expect((await stage.find(ClusterExtensions))?.status?.install?.bundle.version).toBe(version);
  await expectPodReady(stage);
}

export async function expectAbsent(stage: Stage): Promise<void> {
  for (const kind of [Subscriptions, Csvs, Deployments])
    expect((await stage.list(kind)).map(nameOf), kind.plural).toEqual([]);
  expect(
    (await stage.list(InstallPlans)).filter(({ spec }) => !spec.approved),
    'waiting plans',
  ).toEqual([]);
}

/** Two instances, of which one owns the other and a Secret. */
export async function addInstances(stage: Stage): Promise<void> {
  const primary = await stage.own(databasesOf(stage), 'primary', { spec: { size: 3 } });
  await stage.own(databasesOf(stage), 'replica', { spec: { size: 1 } }, primary);
  await stage.own(Secrets, 'primary-login', secretData('login'), primary);
}

export const ENV = [{ name: 'TOKEN', value: `${PASSWORD}-token` }];

/** Installed by hand and lived in: with settings, edits, instances and a Secret that only its Deployment owns. */
export async function installLivedIn(stage: Stage): Promise<void> {
  const untilUpgrade = true;
  await makeNamespace(stage);
  await subscribe(stage, { config: { env: ENV } });
  await eventually(() => expectRunning(stage));
  await stage.edit(Subscriptions, stage.name, { metadata: { labels: { team: 'data' } } });
  await stage.edit(Secrets, 'license', secretData('key'), { untilUpgrade });
  await stage.edit(ConfigMaps, 'tuning', { data: { workers: '8' } }, { untilUpgrade });
  await stage.edit(Csvs, `${stage.name}.v1.0.0`, { spec: { displayName: 'Ours' } }, { untilUpgrade });
  await stage.own(
    Secrets,
    'root-ca',
    secretData('ca'),
    await stage.find(Deployments, `${stage.name}-operator`),
  );
  await stage.own(ConfigMaps, 'bystander', { data: { of: 'someone else' } });
  await addInstances(stage);
}

export async function installExtension(stage: Stage): Promise<void> {
  await makeNamespace(stage, []);
  const catalog = { packageName: stage.name, channels: ['stable'] };
  await stage.create(ClusterExtensions, stage.name, {
    spec: { namespace: stage.name, source: { sourceType: 'Catalog', catalog } },
  });
  await eventually(() => expectExtensionRunning(stage, '1.0.0'));
  await addInstances(stage);
}
