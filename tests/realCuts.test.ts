import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { Crds } from '../src/kube/kinds.ts';
import { connect } from '../src/kubeconfig/connect.ts';
import { Csvs } from '../src/olm/kinds.ts';
import { CLUSTER, Consoles, OperatorHubs } from '../src/olm/openshift/settings.ts';
import { invent } from '../src/sandbox/catalog/invent.ts';
import { crdFor } from '../src/sandbox/olm/crds.ts';
import { expectApiServerRules } from './memory/cluster/apiServerRules.ts';
import { SCENES } from './memory/scenes/all.ts';
import { expectNothingLeftBehind, expectNothingLost } from './memory/support/audit.ts';
import { operatorNamed } from './memory/support/estate.ts';
import { death } from './memory/support/faults.ts';
import { finish } from './memory/support/recovery.ts';
import { eventually, Stage } from './memory/support/stage.ts';
import { Tab } from './memory/support/tab.ts';
import { object } from './support/fixtures.ts';
import { startHub } from './support/hub.ts';

// One for each kind of request on each OLM. tests/memory cuts them all, at every write.
const scenes = [...Map.groupBy(SCENES, ({ action, v1 }) => `${action} ${v1}`).values()].map(
  ([first]) => first,
);

// They mostly wait.
vi.setConfig({ maxConcurrency: scenes.length + 1 });

let folder, sandbox, client;

beforeAll(async () => {
  folder = mkdtempSync(join(tmpdir(), 'hub-test-'));
  const documents = scenes.flatMap(({ name }) => invent(operatorNamed(name)));
  writeFileSync(join(folder, 'catalog.json'), documents.map((each) => JSON.stringify(each)).join('\n'));
  sandbox = await startHub(['sandbox', '--v1', '--catalog', folder]);
  ({ client } = await connect(sandbox));
  for (const kind of [Consoles, OperatorHubs]) {
    await client.create(Crds, crdFor(kind, [], {}));
    await eventually(() => client.create(kind, object(kind, undefined, CLUSTER, { spec: {} })));
  }
});

afterAll(async () => {
  await sandbox?.stop();
  rmSync(folder, { recursive: true });
});

/** The first write that is more than a preparation. */
const isTelling = ({ call: { isWrite, plural, name, body } }) =>
  isWrite &&
  !['namespaces', 'operatorgroups'].includes(plural) &&
  !`${name}${body}`.includes('operator-hub-action-');

test.concurrent('a real API server keeps the rules of the cluster in memory', () =>
  expectApiServerRules(client),
);

test.concurrent.each(scenes)(
  '$name is finished after its process has died',
  { timeout: 240_000 },
  async (scene) => {
    const stage = new Stage(scene.name, { user: client, connect: () => client.transport });
    const request = await scene.arrange(stage);
    const fault = death(isTelling, 'after');
    await new Tab(stage, 'killed', fault).run(request);
    expect(fault.happened, 'the cut came about').toBe(true);
    await finish(stage, scene, request);
    const hasUpgraded = (await stage.list(Csvs)).some(({ spec }) => spec.replaces);
    await expectNothingLost(stage, hasUpgraded);
    await expectNothingLeftBehind(stage);
  },
);
