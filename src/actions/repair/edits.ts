import type { Edit } from '../../doctor/repair.ts';
import { gitOpsConcern } from '../../engine/gitOps.ts';
import { intentOf } from '../../engine/intent.ts';
import { finishStep, intentStep, uidOf, type Step } from '../../engine/plan.ts';
import type { Context, Draft } from '../../engine/proposal.ts';
import type { RequestOf } from '../../engine/request.ts';
import { TIMINGS } from '../../engine/timings.ts';
import { chosenApproval, gatedApproval } from '../../olm/gate.ts';
import { OperatorGroups, Subscriptions } from '../../olm/kinds.ts';
import type { Subscription } from '../../olm/types.ts';
import { placeOf } from '../../review/evidence.ts';
import { textAt } from '../../text/json.ts';
import { t } from '../../text/translate.ts';
import { changeIntent } from '../change/settings.ts';
import { gateSteps, holdStep, readinessStep, targetOf, withSpec } from '../gateSteps.ts';
import { releasedUpgrades } from '../removal/concerns.ts';

/** `releases` names a namespace in which installs that waited will go ahead once the edits are made. */
export async function draftEdits(
  context: Context,
  edits: Edit[],
  releases: string | undefined,
  { finding, repair }: RequestOf<'repair'>,
): Promise<Draft> {
  const subscriptions = releases
    ? await context.client.list({ kind: Subscriptions, namespace: releases })
    : [];
  const editOf = (subscription: Subscription) =>
    edits.find(({ object }) => uidOf(object) === uidOf(subscription));
  const isDeleted = (subscription: Subscription) => editOf(subscription)?.do === 'delete';
  const staying = subscriptions.filter((subscription) => !isDeleted(subscription));
  // Under Manual, the plan waits for review anyway.
  const waiting = staying.every((subscription) => chosenApproval(subscription) === 'Automatic')
    ? staying.filter(({ status }) => !status?.currentCSV)
    : [];
  const candidates = await Promise.all(
    waiting.map(async (subscription) => {
      const found = await context.unfinished(targetOf(subscription));
      const earlier = intentOf(found, 'change');
      const channel = textAt(editOf(subscription), 'patch', 'spec', 'channel');
      const intent = earlier ?? changeIntent(subscription, { channel, repair: { finding, repair } });
      // Another action has it at the gate already, and takes it through.
      const isOthers = found && !earlier && gatedApproval(subscription);
      return isOthers ? [] : [{ subscription, intent, continues: earlier !== undefined }];
    }),
  );
  const gated = candidates.flat();
  const asHeld = (edit: Edit): Edit => {
    const held = gated.find(({ subscription }) => editOf(subscription) === edit)?.subscription;
    return held && edit.do === 'patch'
      ? { ...edit, object: withSpec(held, { installPlanApproval: 'Manual' }) }
      : edit;
  };
  const targets = gated.map(({ subscription }) => targetOf(subscription));
  const gates = targets.map((target) => gateSteps(target, { expect: 'install' }));
  return {
    holds: gated.map(({ subscription, continues }) => ({ ...targetOf(subscription), continues })),
    steps: [
      ...gated.map(({ intent }) => intentStep(intent)),
      ...gated.map(({ subscription }) => holdStep(subscription)),
      ...edits.map((edit) => stepFor(asHeld(edit), gated.length > 0)),
      ...gates.map(([approval]) => approval),
      ...gates.map(([, upgrades]) => upgrades),
      ...targets.map(readinessStep),
      ...targets.map(finishStep),
    ],
    concerns: [
      ...subscriptions.filter(isDeleted).flatMap((leaving) => releasedUpgrades(leaving, staying)),
      ...edits.flatMap((edit) => (edit.do === 'patch' ? gitOpsConcern(edit.object, edit.patch) : [])),
    ],
  };
}

function stepFor(edit: Edit, behindGate: boolean): Step {
  const { kind, object } = edit;
  const values = { object: `${kind.kind} ${placeOf(object)}` };
  const name = 'repair' as const;
  switch (edit.do) {
    case 'create':
      return {
        ...edit,
        name,
        title: t('Create {{object}}', values),
        onlyOne: kind.kind === OperatorGroups.kind,
        same: ['targetNamespaces'],
      };
    case 'patch': {
      const afterMs = behindGate && kind.kind === Subscriptions.kind ? TIMINGS.resolution : 0;
      return {
        ...edit,
        name,
        title: t('Patch {{object}} with {{patch}}', { ...values, patch: JSON.stringify(edit.patch) }),
        afterMs,
      };
    }
    case 'delete':
      return { do: 'delete', name, title: t('Delete {{object}}', values), objects: [{ kind, object }] };
    case 'touch':
      return { ...edit, name, title: t('Make OLM look at {{object}} again', values) };
  }
}
