import { expect } from 'vitest';
import { ConfigMaps, Crds, Namespaces, Secrets } from '../../../src/kube/kinds.ts';
import type { Manifest } from '../../../src/kube/objects.ts';
import { ignoring } from '../../../src/kube/transport.ts';
import { Csvs, Subscriptions } from '../../../src/olm/kinds.ts';
import { COLLECTOR } from '../cluster/garbage.ts';
import { typeOf, type Change } from '../cluster/store.ts';
import { PASSWORD } from './estate.ts';
import type { Consent, Possession, Stage } from './stage.ts';
import { codesOf } from './tab.ts';

// These judge by the cluster's objects and history alone, and call nothing of the engine.

// A write that was checked just before another took the hold may still be on its way.
const IN_FLIGHT_MS = 100;

export const idOf = ({ kind, metadata }: Manifest): string => `${kind} ${metadata.name}`;
export const isIntent = ({ metadata }: Manifest): boolean => metadata.name.startsWith('operator-hub-action-');

/** What these tabs wrote, apart from intents and their Secrets. */
export const writesBy = (journal: Change[], ...tabs: string[]): Change[] =>
  journal.filter(({ actor, before, after }) => tabs.includes(actor) && !isIntent(after ?? before));

function contains(live, content): boolean {
  if (Array.isArray(content))
    return content.every((wanted) => Array.isArray(live) && live.some((item) => contains(item, wanted)));
  if (content === null) return live === undefined;
  if (typeof content !== 'object') return live === content;
  return Object.entries(content).every(([key, value]) => contains(live?.[key], value));
}

function wasGivenUp({ kind, name, after }: Possession, consents: Consent[]): boolean {
  const listing = consents.filter(({ proposal }) =>
    proposal.goes.some(({ object }) => idOf(object) === `${kind.kind} ${name}`),
  );
  // A reinstall deletes things too, but has to bring them back.
  const isForGood = ({ proposal, number }: Consent) =>
    number > after && !proposal.steps.some((step) => step.name.startsWith('old-'));
  const dropsCopies = consents.some(({ proposal }) => codesOf(proposal, 'stop').includes('loses-settings'));
  return listing.some(isForGood) || dropsCopies;
}

export async function expectNothingLost(stage: Stage, hasUpgraded: boolean): Promise<void> {
  const lost = [];
  for (const possession of stage.possessions) {
    const { kind, name, namespace, content, untilUpgrade } = possession;
    const live = await stage.user.find(kind, name, namespace);
    if (contains(live, content) || (untilUpgrade && hasUpgraded) || wasGivenUp(possession, stage.consents))
      continue;
    lost.push(`${kind.kind} ${name}: ${live ? JSON.stringify(content) : 'all of it'}`);
  }
  expect(lost, 'what users wrote is lost').toEqual([]);
}

/** Every deletion by a tab, and each that followed from one, must have been in a proposal that was agreed before. */
export function expectNothingWentUnseen({ tabs, consents }: Stage, journal: Change[]): void {
  const blamed = new Set<string>();
  const madeByRun = new Set<string>();
  const unseen = [];
  for (const { actor, at, before, after } of journal) {
    if (!before && actor !== 'user') madeByRun.add(after.metadata.uid);
    if (!before || before.metadata.deletionTimestamp || (after && !after.metadata.deletionTimestamp))
      continue;
    const { uid, name, namespace, ownerReferences = [] } = before.metadata;
    const causes = [...ownerReferences.map((owner) => owner.uid), `namespace ${namespace}`, typeOf(before)];
    if (!tabs.has(actor) && !(actor === COLLECTOR && causes.some((cause) => blamed.has(cause)))) continue;
    blamed.add(uid);
    if (before.kind === Namespaces.kind) blamed.add(`namespace ${name}`);
    if (before.kind === Crds.kind) blamed.add(`${before.spec.names.kind}.${before.spec.group}`);
    const isShown = consents.some(
      (consent) =>
        consent.at <= at && consent.proposal.goes.some(({ object }) => object.metadata.uid === uid),
    );
    // An undo takes back what its action made, and controllers replace pods and plans as they please.
    const isPassing = madeByRun.has(uid) && ![Crds.kind, Namespaces.kind, Csvs.kind].includes(before.kind);
    const isPlumbing = isIntent(before) || ['Pod', 'ReplicaSet', 'InstallPlan'].includes(before.kind);
    if (!isShown && !isPassing && !isPlumbing) unseen.push(idOf(before));
  }
  expect(unseen, 'deleted without being shown').toEqual([]);
}

/** While an intent names a holder, no other tab writes anything. */
export function expectOneAtATime({ tabs, heldUp }: Stage, journal: Change[]): void {
  const holderOf = (intent?: Manifest) =>
    JSON.parse(intent?.metadata.annotations?.['operator-hub/holder'] ?? '{}').id;
  const intruders = [];
  let hold: Change | undefined;
  for (const change of journal) {
    const { actor, at, before, after } = change;
    const object = after ?? before;
    if (object.kind === ConfigMaps.kind && isIntent(object)) {
      if (holderOf(after) !== holderOf(before)) hold = holderOf(after) && change;
    } else if (
      hold &&
      tabs.has(actor) &&
      actor !== hold.actor &&
      at > hold.at + IN_FLIGHT_MS &&
      !heldUp.has(change.version)
    )
      intruders.push(`${actor} wrote ${idOf(object)} while ${hold.actor} held it`);
  }
  expect(intruders).toEqual([]);
}

export function expectNoSecretInConfigMaps(journal: Change[]): void {
  // Text can be encoded more than once, and at any offset.
  const readings = (text: string, depth = 2): string[] => [
    text,
    ...(depth > 0 ? (text.match(/[\w+/]{8,}/g) ?? []) : []).flatMap((word) =>
      readings(Buffer.from(word, 'base64').toString('latin1'), depth - 1),
    ),
  ];
  const leaks = journal.filter(
    ({ after }) =>
      after?.kind === ConfigMaps.kind &&
      readings(JSON.stringify(after)).some((text) => text.includes(PASSWORD)),
  );
  expect(
    leaks.map(({ after }) => idOf(after)),
    'a secret is in a ConfigMap',
  ).toEqual([]);
}

/** Our objects, labels, annotations and placeholders among these objects. */
export const tracesIn = (objects: Manifest[]): string[] =>
  objects.flatMap((object) => {
    const { name, labels, annotations } = object.metadata;
    const marks = [name, object.spec?.startingCSV ?? '', ...Object.keys({ ...labels, ...annotations })];
    return marks
      .filter((mark) => /operator-hub(?!\.example)/.test(mark))
      .map((mark) => `${idOf(object)}: ${mark}`);
  });

export async function expectNothingLeftBehind(stage: Stage, objects?: Manifest[]): Promise<void> {
  const lists = [ConfigMaps, Secrets, Subscriptions, Csvs].map((kind) =>
    stage.list(kind).catch(ignoring(404)),
  );
  expect(tracesIn(objects ?? (await Promise.all(lists)).flat()), 'left behind').toEqual([]);
}
