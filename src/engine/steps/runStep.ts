import { ignoring } from '../../kube/transport.ts';
import { t } from '../../text/translate.ts';
import { deleteSecret, writeSecret } from '../intentSecret.ts';
import type { Prerequisite, Step, StepOf } from '../plan.ts';
import type { Run } from '../run.ts';
import { approve } from './approve.ts';
import { create } from './create.ts';
import { expectEmpty } from './extension.ts';
import { gate, openGate } from './gate.ts';
import { keep, readKept, reattach, resubscribe } from './keeping/keep.ts';
import { link, put } from './keeping/put.ts';
import { putBack } from './keeping/putBack.ts';
import { patch } from './patch.ts';
import { clearPlans } from './plans.ts';
import { switchConsolePlugin } from './plugin.ts';
import { remove } from './remove.ts';
import { subscribeHeld } from './subscribe.ts';
import { awaitExtension, awaitReady } from './waiting/readiness.ts';
import { recheck, touch } from './waiting/recheck.ts';
import { awaitSource } from './waiting/source.ts';

const WRITERS: { [Do in Step['do']]: (run: Run, step: StepOf<Do>) => Promise<void> } = {
  'save-intent': saveIntent,
  finish: (run, step) => run.finish(step),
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
  keep,
  resubscribe,
  'put-back': putBack,
  reattach: async (run, step) => void (await reattach(run, run.client, await readKept(run.client, step))),
  put,
  link,
};

export async function runStep(run: Run, step: Step): Promise<void> {
  for (const prerequisite of step.needs ?? []) await expectMet(run, prerequisite);
  await (WRITERS[step.do] as (run: Run, step: Step) => Promise<void>)(run, step);
}

async function saveIntent(run: Run, { intent, secret }: StepOf<'save-intent'>): Promise<void> {
  const isNew = await run.saveIntent(intent);
  if (secret) await writeSecret(run.client, intent, secret);
  // One that an earlier reinstall left behind must not pass for this one's.
  else if (isNew && intent.action === 'reinstall') await deleteSecret(run.client, intent);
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
