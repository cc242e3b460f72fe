import { ignoring, messageOf } from '../kube/transport.ts';
import { t } from '../text/translate.ts';
import { approve } from './approve.ts';
import type { Plan, Prerequisite, Run, Step, StepOf } from './plan.ts';
import { create } from './steps/create.ts';
import { awaitExtension, expectEmpty } from './steps/extension.ts';
import { gate, openGate } from './steps/gate.ts';
import { patch } from './steps/patch.ts';
import { awaitReady } from './steps/readiness.ts';
import { recheck, touch } from './steps/recheck.ts';
import { clearPlans, remove } from './steps/remove.ts';
import { restore } from './steps/restore.ts';
import { awaitSource } from './steps/source.ts';
import { resubscribe, stash } from './steps/stash.ts';
import { subscribeHeld } from './steps/subscribe.ts';
import { switchConsolePlugin } from './switchConsolePlugin.ts';

export class StepError extends Error {
  readonly step: Step;

  constructor(step: Step, cause: unknown) {
    super(t('Step "{{name}}" did not finish. {{reason}}', { name: step.name, reason: messageOf(cause) }), {
      cause,
    });
    this.step = step;
  }
}

const WRITERS: { [Do in Step['do']]: (run: Run, step: StepOf<Do>) => Promise<void> } = {
  create: (run, step) => (step.held ? subscribeHeld(run, step.object, step.same) : create(run, step)),
  patch,
  delete: remove,
  'clear-plans': clearPlans,
  approve: ({ client }, { plan }) => approve(client, plan),
  gate,
  'open-gate': openGate,
  'await-ready': awaitReady,
  'switch-plugin': ({ client }, { plugin, enabled }) => switchConsolePlugin(client, plugin, enabled),
  'await-source': awaitSource,
  'await-extension': awaitExtension,
  'expect-empty': expectEmpty,
  touch,
  recheck,
  stash,
  resubscribe,
  restore,
};

/** Runs the steps in order and stops at the first that fails. Running a plan again is safe. */
export async function runPlan(run: Run, plan: Plan): Promise<void> {
  for (const step of plan.steps) {
    run.onStep?.(step);
    try {
      run.signal.throwIfAborted();
      for (const prerequisite of step.needs ?? []) await expectMet(run, prerequisite);
      await (WRITERS[step.do] as (run: Run, step: Step) => Promise<void>)(run, step);
    } catch (cause) {
      throw new StepError(step, cause);
    }
  }
}

async function expectMet(
  { client }: Run,
  { step, kind, namespace, name, gone }: Prerequisite,
): Promise<void> {
  const found = await client.list({ kind, namespace, name, view: 'metadata' }).catch(ignoring(403));
  const values = { object: [kind.kind, name].filter(Boolean).join(' '), step };
  if (gone && found?.some(({ metadata }) => metadata.uid === gone.uid)) {
    throw new Error(t('{{object}} still exists; run the step "{{step}}" first.', values));
  }
  if (!gone && found?.length === 0)
    throw new Error(t('There is no {{object}}; run the step "{{step}}" first.', values));
}
