import pLimit from 'p-limit';
import { expect, onTestFinished } from 'vitest';
import { findIntent } from '../../src/actions/intent.ts';
import { proposeResume } from '../../src/actions/resume.ts';
import { runPlan } from '../../src/actions/runPlan.ts';
import { planLeftWaiting, readNamespace } from '../../src/actions/steps/gate.ts';
import { KubeClient } from '../../src/kube/client.ts';
import { ConfigMaps, Secrets } from '../../src/kube/kinds.ts';
import { nameOf } from '../../src/kube/objects.ts';
import { connect } from '../../src/kubeconfig/connect.ts';
import { GATE } from '../../src/olm/gate.ts';
import { CatalogSources, Csvs, OperatorGroups, Subscriptions } from '../../src/olm/kinds.ts';
import { unaccepted } from '../../src/review/concern.ts';
import { startHub } from './hub.ts';

export const NOTHING = { plan: { steps: [] }, concerns: [] };

const ACCEPTED = ['other-version', 'other-source', 'widens-permissions', 'may-be-running'];

let namespaces = 0;

export const newNamespace = () => `cut-${++namespaces}`;

/** For one test, as the stand-in slows down with every namespace that shares a CRD. */
export async function startSandbox(...args) {
  const sandbox = await startHub(['sandbox', ...args]);
  onTestFinished(() => sandbox.stop());
  return (await connect(sandbox)).client;
}

export async function run(client, propose, namespace, signal = AbortSignal.timeout(120_000)) {
  const { plan, concerns } = await propose(client, namespace);
  expect(unaccepted(concerns, ACCEPTED).filter(({ code }) => code !== 'not-installed')).toEqual([]);
  await runPlan({ client, signal, decide: async () => false }, plan);
}

/** A client whose process dies at its nth write: before sending it, or with the reply on its way. */
export function dyingAt(client, nth, when) {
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

export const cutsOf = (writes) =>
  Array.from({ length: writes }, (_, index) => ['before', 'after'].map((when) => [index + 1, when])).flat();

/** What an admin does next: resumes what the page shows as unfinished, or else asks for the same again. */
export const orResume = (packageName, propose) => async (client, namespace) => {
  const intent = await findIntent(client, namespace, packageName);
  return intent ? proposeResume(client, intent) : propose(client, namespace);
};

async function endStateOf(client, namespace) {
  const list = (kind) => client.list({ kind, namespace, labelSelector: '!olm.copiedFrom' });
  const ours = async (kind) =>
    (await list(kind)).map(nameOf).filter((name) => name.startsWith('operator-hub'));
  return {
    subscriptions: (await list(Subscriptions)).map(({ metadata, spec }) => [
      metadata.name,
      spec.source,
      spec.channel,
      spec.installPlanApproval,
      metadata.annotations?.[GATE],
    ]),
    csvs: (await list(Csvs)).map(({ metadata, status }) => [metadata.name, status?.phase]),
    groups: (await list(OperatorGroups)).length,
    sources: (await list(CatalogSources)).map(({ spec }) => spec),
    waiting: planLeftWaiting(await readNamespace({ client }, namespace), namespace)?.spec,
    notes: [...(await ours(ConfigMaps)), ...(await ours(Secrets))],
  };
}

/**
 * Runs an action whole, and then cut short at each of its writes and run again, each in a namespace of its own.
 * `arrange` may return an instance that has to outlive all that.
 */
export async function expectSameEnd(client, { arrange, propose, ends }) {
  async function attempt(nth, when) {
    const namespace = newNamespace();
    const { kind, instance } = (await arrange?.(client, namespace)) ?? {};
    const { dying, signal, seen } = dyingAt(client, nth, when);
    await run(dying, propose, namespace, signal).catch((error) => {
      if (!signal.aborted) throw error;
    });
    if (signal.aborted) await run(client, propose, namespace);
    if (instance) expect(await client.list({ kind, namespace })).toEqual([instance]);
    return { namespace, writes: seen.writes };
  }
  const clean = await attempt(Infinity);
  await expect
    .poll(() => endStateOf(client, clean.namespace))
    .toMatchObject({ waiting: undefined, notes: [], ...ends });
  const end = await endStateOf(client, clean.namespace);
  expect(clean.writes).toBeGreaterThan(0);
  const limit = pLimit(24);
  const check = async (nth, when) => {
    const { namespace } = await attempt(nth, when);
    await expect.poll(() => endStateOf(client, namespace), { message: `${when} write ${nth}` }).toEqual(end);
  };
  await Promise.all(cutsOf(clean.writes).map((cut) => limit(check, ...cut)));
}
