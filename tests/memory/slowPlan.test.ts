import { expect, test } from 'vitest';
import { putBack } from '../../src/engine/steps/keeping/putBack.ts';
import { ConfigMaps, headerOf } from '../../src/kube/kinds.ts';
import { pause } from '../../src/kube/pause.ts';
import { InstallPlans } from '../../src/olm/kinds.ts';
import { isWaiting } from '../../src/olm/classic/plans.ts';
import { MINUTE } from './cluster/clock.ts';
import { operatorNamed, WITH_UPGRADE } from './support/estate.ts';
import { onStage } from './support/onStage.ts';
import { succeed, Tab } from './support/tab.ts';

// Real OLM takes many seconds over a plan with large CRDs, and has offered the next upgrade by then.
test('edits go back only after the plan that installs has ended, although the next one already waits', () =>
  onStage(
    async (stage, { user, settle, stopOlm }) => {
      const target = { namespace: 'alder', packageName: 'alder' };
      await succeed(stage, { action: 'install', ...target, version: '1.0.0' });
      await settle();
      stopOlm();
      const plans = () => user.list({ kind: InstallPlans, namespace: 'alder' });
      const setPhase = async (phase) => {
        const first = (await plans()).find(({ spec }) => spec.approved);
        await user.replace(InstallPlans, { ...first, status: { ...first.status, phase } }, 'status');
      };
      const level = async () => (await user.find(ConfigMaps, 'tuning', 'alder')).data.level;
      expect((await plans()).some(isWaiting)).toBe(true);
      await setPhase('Installing');

      const edits = [{ ...headerOf(ConfigMaps, 'tuning', 'alder'), data: { level: 'edited' } }];
      const run = { ...new Tab(stage).cluster, signal: new AbortController().signal, emit() {} };
      const done = putBack(run, { ...target, subscription: 'alder', edits });
      await pause(MINUTE);
      expect(await level()).not.toBe('edited');
      await setPhase('Complete');
      await done;
      run.store.close();
      expect(await level()).toBe('edited');
    },
    { operators: [operatorNamed('alder', { channels: WITH_UPGRADE })] },
  ));
