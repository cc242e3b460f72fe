import { expect } from 'vitest';
import { Deployments, Secrets, type Kind } from '../../../src/kube/kinds.ts';
import { pause } from '../../../src/kube/pause.ts';
import { ApiError, ignoring } from '../../../src/kube/transport.ts';
import { Subscriptions } from '../../../src/olm/kinds.ts';
import type { Cluster } from '../cluster/cluster.ts';
import type { Scene } from '../scenes/scene.ts';
import { databasesOf, secretData } from '../support/estate.ts';
import { atWrite, death, once } from '../support/faults.ts';
import { publishUpgrade } from '../support/onStage.ts';
import { finish } from '../support/recovery.ts';
import { type Stage } from '../support/stage.ts';
import { Tab, told, type Outcome } from '../support/tab.ts';
import { attempt, auditDone, upTo, type Setting, type Size, type Trial } from './setting.ts';

async function existing(stage: Stage, kind: Kind, name: string) {
  const found = await stage.find(kind, name);
  if (!found) throw new ApiError(404, `${name} has gone`);
  return found;
}

const LIVED_IN_EDITS: Record<string, (stage: Stage, cluster: Cluster) => Promise<unknown>> = {
  'an edit of a Secret that the bundle ships': (stage) =>
    stage.edit(Secrets, 'license', secretData('renewed'), { untilUpgrade: true }),
  'an edit of the Subscription': (stage) =>
    stage.edit(Subscriptions, stage.name, { spec: { config: { nodeSelector: { zone: 'b' } } } }),
  async 'a new variable'(stage) {
    const { env } = (await existing(stage, Subscriptions, stage.name)).spec.config;
    const added = { name: 'THEIRS', value: 'yes' };
    await stage.patch(Subscriptions, stage.name, { spec: { config: { env: [...env, added] } } });
    stage.note(Subscriptions, stage.name, { spec: { config: { env: [added] } } });
  },
  'an edit of an instance': (stage) => stage.edit(databasesOf(stage), 'replica', { spec: { paused: true } }),
  'a new instance': (stage) => stage.own(databasesOf(stage), 'late', { spec: { size: 5 } }),
  async 'a new Secret of its Deployment'(stage) {
    await stage.own(
      Secrets,
      'late-ca',
      secretData('late'),
      await existing(stage, Deployments, `${stage.name}-operator`),
    );
  },
  async 'a new Secret of an instance'(stage) {
    await stage.own(
      Secrets,
      'late-login',
      secretData('late'),
      await existing(stage, databasesOf(stage), 'primary'),
    );
  },
  'an upgrade that has landed': async (stage, cluster) => (
    await publishUpgrade(stage, cluster),
    cluster.settle()
  ),
  'an upgrade that has begun': async (stage, cluster) => (
    await publishUpgrade(stage, cluster),
    pause(cluster.random() * 2000)
  ),
};

const editsOf = (scene: Scene) => Object.entries({ ...(scene.isLivedIn && LIVED_IN_EDITS), ...scene.edits });

/** A reinstall may decline to start while OLM upgrades, and is then asked for again. */
async function expectDoneAfterUpgrade(setting: Setting, first: Outcome): Promise<void> {
  const waits = first.state !== 'done' && told(first).includes('OLM is upgrading it now');
  const outcome = waits ? await setting.cluster.settle().then(() => attempt(setting)) : first;
  expect(outcome.state, told(outcome)).toBe('done');
}

export const edits = (scene: Scene): Trial[] =>
  editsOf(scene).map(([name, edit]): Trial => [
    `${name} comes at the prompt`,
    async (setting) => {
      const { stage, cluster } = setting;
      const atPrompt = () => edit(stage, cluster);
      await expectDoneAfterUpgrade(setting, await attempt(setting, undefined, { atPrompt }));
      await auditDone(setting);
    },
  ]);

/** It is made just after a write, so the action has read nothing since. With `dies`, another resumes the action. */
export const editsMidway = (scene: Scene, { writes }: Size): Trial[] =>
  editsOf(scene).flatMap(([name, edit]) =>
    upTo(writes).flatMap((nth) =>
      [false, true].map((dies): Trial => [
        `${name} comes after write ${nth}${dies ? ', where it dies' : ''}`,
        async (setting) => {
          const { stage, cluster, request } = setting;
          const tryEdit = () => edit(stage, cluster).catch(ignoring(404));
          if (dies) {
            const fault = death(atWrite(nth), 'after');
            await new Tab(stage, 'first', fault).run(request);
            expect(fault.happened, 'the fault came about').toBe(true);
            await cluster.settle();
            await tryEdit();
            await cluster.settle();
            await finish(stage, scene, request);
          } else {
            const fault = once(atWrite(nth), async (send, { call }) => {
              const response = await send();
              if (!response.ok) return response;
              // No client can save what the garbage collector is about to take.
              if (call.verb === 'delete') await cluster.settle();
              const known = stage.possessions.length;
              await tryEdit();
              // Nobody is asked again, in the middle of a run, about an object that they agreed to delete.
              for (const possession of stage.possessions.slice(known)) possession.after = 0;
              return response;
            });
            // An edit can come after the last look, so its success is judged once the cluster has settled.
            await expectDoneAfterUpgrade(setting, await attempt(setting, fault, {}, () => false));
          }
          await auditDone(setting);
        },
      ]),
    ),
  );
