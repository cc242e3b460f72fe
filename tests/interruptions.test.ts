import { expect, test } from 'vitest';
import { proposeChange } from '../src/actions/change.ts';
import { ClusterCatalogCache } from '../src/actions/extension/catalogs.ts';
import { proposeExtension } from '../src/actions/extension/install.ts';
import { findExtension, proposeExtensionRemoval } from '../src/actions/extension/remove.ts';
import { proposeInstall } from '../src/actions/install/propose.ts';
import { proposeReinstall } from '../src/actions/reinstall/propose.ts';
import { crdsOfExtension, readExtension } from '../src/actions/steps/extension.ts';
import { readNamespace, subscribed } from '../src/actions/steps/gate.ts';
import { proposeUninstall, surveyForUninstall } from '../src/actions/uninstall/propose.ts';
import { Deployments, namespacedKind } from '../src/kube/kinds.ts';
import { object } from './support/fixtures.ts';
import {
  cutsOf,
  dyingAt,
  expectSameEnd,
  newNamespace,
  NOTHING,
  orResume,
  run,
  startSandbox,
} from './support/interrupt.ts';

const PACKAGE = 'alder-postgres';
const Instances = namespacedKind(`${PACKAGE}.example.com/v1`, 'PostgresCluster');

const install = (client, namespace) =>
  proposeInstall(client, { packageName: PACKAGE, namespace, mode: 'OwnNamespace' });

async function installed(client, namespace) {
  await run(client, install, namespace);
  const instance = object(Instances, namespace, 'production', { spec: { size: 3 } });
  return { kind: Instances, instance: await client.create(Instances, instance) };
}

const running = (version) => ({ groups: 1, csvs: [[`${PACKAGE}.v${version}`, 'Succeeded']] });

const ACTIONS = {
  install: { propose: install, ends: running('1.2.0') },
  uninstall: {
    arrange: installed,
    propose: async (client, namespace) =>
      proposeUninstall(client, await surveyForUninstall(client, namespace, PACKAGE), {}),
    ends: { groups: 1, subscriptions: [], csvs: [] },
  },
  reinstall: {
    arrange: installed,
    propose: (client, namespace) => proposeReinstall(client, namespace, PACKAGE),
    ends: running('1.2.0'),
  },
  'change of channel': {
    arrange: installed,
    propose: orResume(PACKAGE, async (client, namespace) => {
      const operator = subscribed(await readNamespace({ client }, namespace), namespace, PACKAGE);
      return operator.subscription.spec.channel === 'fast'
        ? NOTHING
        : proposeChange({ operator, neighbours: [], path: { kind: 'listed' } }, { channel: 'fast' });
    }),
    ends: running('2.0.0'),
  },
};

test.each(Object.entries(ACTIONS))(
  '%s reaches the same end when cut short at any write, and run again',
  async (_name, action) => expectSameEnd(await startSandbox(), action),
  240_000,
);

test('an extension is installed and removed all the same when each is cut short at any write', async () => {
  const client = await startSandbox('--no-olm', '--v1');
  for (const [nth, when] of cutsOf(2)) {
    const [name, namespace] = ['burrow-cache', newNamespace()];
    const kind = namespacedKind(`${name}.example.com/v1`, 'BurrowCache');
    async function twice(propose) {
      const { dying, signal } = dyingAt(client, nth, when);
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
