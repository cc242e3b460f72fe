import { expect, test } from 'vitest';
import { planCancel } from '../src/actions/cancel.ts';
import { examineCluster } from '../src/actions/examine.ts';
import { proposeInstall } from '../src/actions/install/propose.ts';
import { findIntent } from '../src/actions/intent.ts';
import { proposeApproval } from '../src/actions/proposeApproval.ts';
import { proposeRepair } from '../src/actions/repair/propose.ts';
import { proposeNewSource, proposeSourceEdit, proposeSourceRemoval } from '../src/actions/sources.ts';
import { Namespaces } from '../src/kube/kinds.ts';
import { CatalogSources, Csvs, InstallPlans, OperatorGroups, Subscriptions } from '../src/olm/kinds.ts';
import { isWaiting } from '../src/olm/plans.ts';
import { sourceOf } from '../src/olm/sourceFacts.ts';
import { CATALOG_ADDRESS } from '../src/sandbox/olm/world.ts';
import { object } from './support/fixtures.ts';
import { expectSameEnd, NOTHING, orResume, run, startSandbox } from './support/interrupt.ts';

async function makeNamespace(client, namespace, groups = []) {
  await client.create(Namespaces, object(Namespaces, undefined, namespace));
  for (const name of groups)
    await client.create(
      OperatorGroups,
      object(OperatorGroups, namespace, name, { spec: { targetNamespaces: [namespace] } }),
    );
}

function subscribe(client, namespace, packageName, more = {}, name = packageName) {
  const spec = { name: packageName, channel: 'stable', source: 'demo', sourceNamespace: 'olm', ...more };
  return client.create(Subscriptions, object(Subscriptions, namespace, name, { spec }));
}

const errorIn = async (client, namespace) =>
  (await examineCluster(client, namespace)).findings.find(({ severity }) => severity === 'error');

const running = (packageName) => ({ groups: 1, csvs: [[`${packageName}.v1.0.0`, 'Succeeded']] });

/** The doctor's first repair while there is an error, and then what is left unfinished. */
function repairOf(packageName, code, { groups = ['own'], spec, damage, resumesFirst }) {
  const resume = orResume(packageName, () => NOTHING);
  async function repair(client, namespace) {
    const found = await errorIn(client, namespace);
    return found ? proposeRepair(client, found, found.repairs[0], namespace) : resume(client, namespace);
  }
  return {
    async arrange(client, namespace) {
      await makeNamespace(client, namespace, groups);
      await subscribe(client, namespace, packageName, spec);
      await damage?.(client, namespace);
      await expect.poll(() => errorIn(client, namespace), { interval: 500 }).toMatchObject({ code });
    },
    propose: resumesFirst ? orResume(packageName, repair) : repair,
    ends: running(packageName),
  };
}

/** An install that was left with its plan waiting at the gate. */
const leftAtGate = (packageName) =>
  async function arrange(client, namespace) {
    const { plan } = await proposeInstall(client, { packageName, namespace, mode: 'OwnNamespace' });
    const steps = plan.steps.slice(
      0,
      plan.steps.findIndex(({ name }) => name === 'approval'),
    );
    await run(client, () => ({ plan: { steps }, concerns: [] }), namespace);
    await expect
      .poll(async () => (await client.find(Subscriptions, packageName, namespace)).status?.installPlanRef)
      .toBeTruthy();
    await expect
      .poll(async () => (await client.list({ kind: InstallPlans, namespace })).some(isWaiting))
      .toBe(true);
  };

const formIn = (namespace, priority = '') => ({
  ...{ namespace, name: 'team', title: '', from: 'address', location: CATALOG_ADDRESS },
  ...{ secrets: '', pollMinutes: '', priority },
});

/** These are one write each, so it is the very same plan that runs again. */
function sourcePlan(propose, ends) {
  const proposals = new Map();
  return {
    async arrange(client, namespace) {
      await makeNamespace(client, namespace);
      const add = () => proposeNewSource(client, formIn(namespace));
      if (propose) await run(client, add, namespace);
      const source = await client.find(CatalogSources, 'team', namespace);
      proposals.set(namespace, await (propose ? propose(client, sourceOf(source)) : add()));
    },
    propose: (_client, namespace) => proposals.get(namespace),
    ends,
  };
}

// Each has a package of its own, so that several can share a sandbox.
const TOGETHER = {
  'repairs of groups': [
    repairOf('harrow-batch', 'no-operator-group', { groups: [] }),
    repairOf('nook-workspaces', 'many-operator-groups', { groups: ['one', 'two'] }),
  ],
  'repairs of Subscriptions': [
    repairOf('gleaner-search', 'channel-not-found', { spec: { channel: 'stabel' }, resumesFirst: true }),
    repairOf('delta-ledger', 'version-not-found', { spec: { startingCSV: 'delta-ledger.v9.0.0' } }),
    repairOf('skein-traces', 'duplicate-subscription', {
      async damage(client, namespace) {
        await expect.poll(() => client.find(Csvs, 'skein-traces.v1.0.0', namespace)).toBeTruthy();
        await subscribe(client, namespace, 'skein-traces', {}, 'twin');
      },
    }),
  ],
  'approving, cancelling and the plans of sources': [
    {
      arrange: leftAtGate('quill-functions'),
      propose: (client, namespace) => proposeApproval(client, namespace, 'quill-functions'),
      ends: running('quill-functions'),
    },
    {
      arrange: leftAtGate('pennant-flags'),
      async propose(client, namespace) {
        const intent = await findIntent(client, namespace, 'pennant-flags');
        return intent ? { plan: await planCancel(client, intent), concerns: [] } : NOTHING;
      },
      ends: { groups: 0, subscriptions: [], csvs: [] },
    },
    sourcePlan(undefined, { sources: [{ address: CATALOG_ADDRESS }] }),
    sourcePlan((client, source) => proposeSourceEdit(client, source, formIn(source.namespace, '7')), {
      sources: [{ priority: 7 }],
    }),
    sourcePlan(proposeSourceRemoval, { sources: [] }),
  ],
};

test.each(Object.entries(TOGETHER))(
  '%s reach the same end when cut short at any write, and run again',
  async (_name, actions) => {
    const client = await startSandbox();
    await Promise.all(actions.map((action) => expectSameEnd(client, action)));
  },
  240_000,
);
