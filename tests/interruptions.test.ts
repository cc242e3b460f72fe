import pLimit from 'p-limit';
import { expect, onTestFinished, test } from 'vitest';
import { proposeChange } from '../src/actions/change';
import { examineCluster } from '../src/actions/examine';
import { ClusterCatalogCache } from '../src/actions/extension/catalogs';
import { proposeExtension } from '../src/actions/extension/install';
import { findExtension, proposeExtensionRemoval } from '../src/actions/extension/remove';
import { proposeInstall } from '../src/actions/install/propose';
import { findIntent } from '../src/actions/intent';
import { proposeReinstall } from '../src/actions/reinstall/propose';
import { proposeRepair } from '../src/actions/repair/propose';
import { proposeResume } from '../src/actions/resume';
import { runPlan } from '../src/actions/runPlan';
import { crdsOfExtension, readExtension } from '../src/actions/steps/extension';
import { planLeftWaiting, readNamespace, subscribed } from '../src/actions/steps/gate';
import { proposeUninstall, surveyForUninstall } from '../src/actions/uninstall/propose';
import { KubeClient } from '../src/kube/client';
import { ConfigMaps, Deployments, namespacedKind, Namespaces, Secrets } from '../src/kube/kinds';
import { nameOf } from '../src/kube/objects';
import { connect } from '../src/kubeconfig/connect';
import { GATE } from '../src/olm/gate';
import { Csvs, OperatorGroups, Subscriptions } from '../src/olm/kinds';
import { unaccepted } from '../src/review/concern';
import { object } from './support/fixtures';
import { startHub } from './support/hub';

const PACKAGE = 'alder-postgres';
const Instances = namespacedKind(`${PACKAGE}.example.com/v1`, 'PostgresCluster');

let client;
let namespaces = 0;

/** One for each test, as the stand-in slows down with every namespace that shares a CRD. */
async function startSandbox(...args) {
  const sandbox = await startHub(['sandbox', ...args]);
  onTestFinished(() => sandbox.stop());
  ({ client } = await connect(sandbox));
}

const order = (namespace, more = {}) => ({ packageName: PACKAGE, namespace, mode: 'OwnNamespace', ...more });

async function run(through, propose, namespace, signal = AbortSignal.timeout(90_000)) {
  const { plan, concerns } = await propose(through, namespace);
  expect(unaccepted(concerns, []).filter(({ code }) => code !== 'not-installed')).toEqual([]);
  await runPlan({ client: through, signal, decide: async () => false }, plan);
}

/** A client whose process dies at its nth write: before sending it, or with the reply on its way. */
function dyingAt(nth, when) {
  const death = new AbortController();
  const seen = { writes: 0 };
  const dying = new KubeClient(async (path, request = {}) => {
    death.signal.throwIfAborted();
    const isWrite = request.method !== undefined && !path.includes('selfsubjectaccessreviews');
    if (!isWrite || ++seen.writes < nth) return client.transport(path, request);
    if (when === 'after') await (await client.transport(path, request)).text();
    death.abort();
    throw new Error('The process died.');
  });
  return { dying, signal: death.signal, seen };
}

const cutsOf = (writes) =>
  Array.from({ length: writes }, (_, index) => ['before', 'after'].map((when) => [index + 1, when])).flat();

async function installed(namespace, more) {
  await run(client, (through) => proposeInstall(through, order(namespace, more)), namespace);
  return client.create(Instances, object(Instances, namespace, 'production', { spec: { size: 3 } }));
}

async function endStateOf(namespace) {
  const list = (kind) => client.list({ kind, namespace });
  const ours = async (kind) =>
    (await list(kind)).map(nameOf).filter((name) => name.startsWith('operator-hub'));
  return {
    subscriptions: (await list(Subscriptions)).map(({ metadata, spec }) => [
      metadata.name,
      spec.channel,
      spec.installPlanApproval,
      metadata.annotations?.[GATE],
    ]),
    csvs: (await list(Csvs)).map(({ metadata, status }) => [metadata.name, status?.phase]),
    groups: (await list(OperatorGroups)).length,
    waiting: planLeftWaiting(await readNamespace({ client }, namespace), namespace)?.spec,
    notes: [...(await ours(ConfigMaps)), ...(await ours(Secrets))],
  };
}

/** What an admin does next: resumes what the page shows as unfinished, or else asks for the same again. */
const orResume = (propose) => async (through, namespace) => {
  const intent = await findIntent(through, namespace, PACKAGE);
  return intent ? proposeResume(through, intent) : propose(through, namespace);
};

const NOTHING = { plan: { steps: [] }, concerns: [] };

async function firstRepair(through, namespace) {
  const found = (await examineCluster(through, namespace)).findings.find(
    ({ severity }) => severity === 'error',
  );
  return found
    ? proposeRepair(through, found, found.repairs[0], namespace)
    : orResume(() => NOTHING)(through, namespace);
}

const ACTIONS = {
  install: { propose: (through, namespace) => proposeInstall(through, order(namespace)) },
  uninstall: {
    arrange: installed,
    async propose(through, namespace) {
      const { survey, unfinished } = await surveyForUninstall(through, namespace, PACKAGE);
      return proposeUninstall(survey, {}, unfinished);
    },
  },
  reinstall: {
    arrange: installed,
    propose: (through, namespace) => proposeReinstall(through, namespace, PACKAGE),
  },
  'change of channel': {
    arrange: installed,
    propose: orResume(async (through, namespace) => {
      const operator = subscribed(await readNamespace({ client: through }, namespace), namespace, PACKAGE);
      return operator.subscription.spec.channel === 'fast'
        ? NOTHING
        : proposeChange({ operator, neighbours: [], path: { kind: 'listed' } }, { channel: 'fast' });
    }),
  },
  'repair of a missing group': {
    async arrange(namespace) {
      await client.create(Namespaces, object(Namespaces, undefined, namespace));
      await client.create(
        Subscriptions,
        object(Subscriptions, namespace, PACKAGE, {
          spec: { name: PACKAGE, channel: 'stable', source: 'demo', sourceNamespace: 'olm' },
        }),
      );
    },
    propose: firstRepair,
  },
};

test.each(Object.entries(ACTIONS))(
  '%s reaches the same end when cut short at any write, and run again',
  async (_name, { arrange, propose }) => {
    await startSandbox();
    async function attempt(nth, when) {
      const namespace = `cut-${++namespaces}`;
      const instance = await arrange?.(namespace);
      const { dying, signal, seen } = dyingAt(nth, when);
      await run(dying, propose, namespace, signal).catch((error) => {
        if (!signal.aborted) throw error;
      });
      if (signal.aborted) await run(client, propose, namespace);
      if (instance) expect(await client.list({ kind: Instances, namespace })).toEqual([instance]);
      return { namespace, writes: seen.writes };
    }
    const clean = await attempt(Infinity);
    const end = await endStateOf(clean.namespace);
    expect(end).toMatchObject({ groups: 1, waiting: undefined, notes: [] });
    expect(clean.writes).toBeGreaterThan(3);
    const limit = pLimit(24);
    const check = async (nth, when) => {
      const { namespace } = await attempt(nth, when);
      await expect.poll(() => endStateOf(namespace), { message: `${when} write ${nth}` }).toEqual(end);
    };
    await Promise.all(cutsOf(clean.writes).map((cut) => limit(check, ...cut)));
  },
  240_000,
);

test('an extension is installed and removed all the same when each is cut short at any write', async () => {
  await startSandbox('--no-olm', '--v1');
  for (const [nth, when] of cutsOf(2)) {
    const [name, namespace] = ['burrow-cache', `cut-${++namespaces}`];
    const kind = namespacedKind(`${name}.example.com/v1`, 'BurrowCache');
    async function twice(propose) {
      const { dying, signal } = dyingAt(nth, when);
      await expect(run(dying, propose, namespace, signal)).rejects.toThrow();
      await run(client, propose, namespace);
    }
    await twice(async (through) =>
      proposeExtension(through, {
        manifest: (await new ClusterCatalogCache().offers(through, name))[0],
        namespace,
      }),
    );
    expect((await readExtension(client, name)).status.state).toBe('ready');
    await client.create(kind, object(kind, namespace, 'production'));
    await twice(async (through) => {
      const extension = await findExtension(through, namespace, name);
      return extension ? proposeExtensionRemoval(through, extension) : NOTHING;
    });
    await expect.poll(() => crdsOfExtension(client, name)).toEqual([]);
    await expect.poll(() => client.list({ kind: Deployments, namespace })).toEqual([]);
  }
});
