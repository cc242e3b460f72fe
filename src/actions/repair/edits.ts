import type { Edit } from '../../doctor/repair.ts';
import type { KubeClient } from '../../kube/client.ts';
import { Deployments, Pods } from '../../kube/kinds.ts';
import { nameOf, namespaceOf, type KubeObject } from '../../kube/objects.ts';
import { chosenApproval } from '../../olm/gate.ts';
import { OperatorGroups, Subscriptions } from '../../olm/kinds.ts';
import type { Concern } from '../../review/concern.ts';
import { objectId, placeOf } from '../../review/evidence.ts';
import { textAt } from '../../text/json.ts';
import { t } from '../../text/translate.ts';
import { planCancel } from '../cancel.ts';
import { changeIntent, holdStep, RESOLUTION_MS } from '../change.ts';
import { gateSteps, readinessStep } from '../gateSteps.ts';
import { deletionsManagedByGit, gitOpsConcern } from '../gitOps.ts';
import { forgetIntent, saveIntent } from '../intent.ts';
import type { Step } from '../plan.ts';
import { readCascade } from '../removal/cascade.ts';
import { cascadeConcerns, releasedUpgrades } from '../removal/concerns.ts';
import type { RepairProposal } from './propose.ts';

/** `releases` names a namespace in which installs that waited will go ahead once the edits are made. */
export async function proposeEdits(
  client: KubeClient,
  edits: Edit[],
  releases?: string,
): Promise<RepairProposal> {
  const subscriptions = releases ? await client.list({ kind: Subscriptions, namespace: releases }) : [];
  const isDeleted = ({ metadata }: KubeObject) =>
    edits.some((edit) => edit.do === 'delete' && edit.object.metadata.uid === metadata.uid);
  const staying = subscriptions.filter((subscription) => !isDeleted(subscription));
  // Under Manual, the plan waits for review anyway.
  const gated = staying.every((subscription) => chosenApproval(subscription) === 'Automatic')
    ? staying.filter(({ status }) => !status?.currentCSV)
    : [];
  const targets = gated.map((subscription) => ({
    namespace: namespaceOf(subscription),
    subscription: nameOf(subscription),
  }));
  const newChannel = ({ metadata }: KubeObject) =>
    textAt(
      edits.find(({ object }) => object.metadata.uid === metadata.uid),
      'patch',
      'spec',
      'channel',
    );
  const intents = gated.map((subscription) => changeIntent(subscription, newChannel(subscription)));
  const writes = edits.map((edit) => stepFor(edit, gated.length > 0));
  const gates = targets.map((target) => gateSteps(target, { expect: 'install' }));
  const steps = [
    ...intents.map((intent) => saveIntent(intent)),
    ...gated.map(holdStep),
    ...writes,
    ...gates.map(([approval]) => approval),
    ...gates.map(([, upgrades]) => upgrades),
    ...targets.map(readinessStep),
    ...intents.map((intent) => forgetIntent(intent)),
  ];
  const cleanUp = async () => ({
    steps: (await Promise.all(intents.map((intent) => planCancel(client, intent)))).flatMap(
      (plan) => plan.steps,
    ),
  });
  return {
    plan: { steps },
    cleanUp,
    concerns: [
      ...(await Promise.all(edits.map((edit) => ownedData(client, edit)))).flat(),
      ...subscriptions.filter(isDeleted).flatMap((leaving) => releasedUpgrades(leaving, staying)),
      ...deletionsManagedByGit({ steps: writes }),
      ...edits.flatMap((edit) => (edit.do === 'patch' ? gitOpsConcern(edit.object, edit.patch) : [])),
    ],
  };
}

function stepFor(edit: Edit, behindGate: boolean): Step {
  const { kind, object } = edit;
  const values = { object: `${kind.kind} ${placeOf(object)}` };
  const name = 'repair';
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
      const afterMs = behindGate && kind.kind === Subscriptions.kind ? RESOLUTION_MS : 0;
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

/** Operators make their own Deployment or pod the owner of all sorts of things. */
async function ownedData(client: KubeClient, edit: Edit): Promise<Concern[]> {
  if (edit.do !== 'delete' || ![Deployments.kind, Pods.kind].includes(edit.kind.kind)) return [];
  return cascadeConcerns(await readCascade(client, [edit.object]), objectId(edit.object));
}
