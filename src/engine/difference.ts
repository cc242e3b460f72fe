import { Crds, Secrets } from '../kube/kinds.ts';
import { isSameJson } from '../kube/merge/sameJson.ts';
import { contentOf } from '../kube/objects.ts';
import { textAt } from '../text/json.ts';
import { uidOf, type Seen, type Step } from './plan.ts';
import type { Proposal } from './proposal.ts';
import { holdsData, isPassing } from './worth.ts';

// These only follow from the rest of a step.
const DERIVED = ['needs', 'awaitGone', 'stale', 'keeping'];

/** An object that exists counts by its UID, as controllers keep writing to it. */
const writeOf = (step: Step): string =>
  JSON.stringify(step, (key, value: unknown) =>
    DERIVED.includes(key) ? undefined : (textAt(value, 'metadata', 'uid') ?? value),
  );

/** Tells one state of what goes from another. Of what goes with its owner, only the metadata has been read. */
function revisionOf({ kind, object }: Seen): unknown {
  // OLM resets a CRD's conversion webhook as the CSV goes.
  if (kind.kind === Crds.kind) return undefined;
  if (kind.kind === Secrets.kind) return object.metadata.resourceVersion;
  return holdsData({ kind }) && !('spec' in object) ? object.metadata.generation : contentOf(object);
}

const lossOf = (seen: Seen): string => JSON.stringify([uidOf(seen.object), revisionOf(seen)]);

const consequencesOf = ({ steps, goes, concerns }: Proposal): string[] => [
  ...steps.map(({ title }) => title),
  ...goes.filter((seen) => !isPassing(seen)).map(lossOf),
  ...concerns.map(({ level, code, message }) => `${level} ${code} ${message}`),
];

/** Whether the writes, the objects that go and the concerns are those that were shown. */
export function isAsShown(next: Proposal, shown: Proposal): boolean {
  const all = (proposal: Proposal) => [...consequencesOf(proposal), ...proposal.steps.map(writeOf)].sort();
  return isSameJson(all(next), all(shown));
}

/** For a proposal of the rest of an action: whether the user has already agreed to all of it. */
export function isPartOf(rest: Proposal, agreed: Proposal): boolean {
  const known = new Set(consequencesOf(agreed));
  return consequencesOf(rest).every((consequence) => known.has(consequence));
}
