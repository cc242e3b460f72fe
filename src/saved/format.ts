import * as z from 'zod/mini';
import type { AnswerTo, Need } from '../doctor/examination.ts';
import { groupOf } from '../kube/kinds.ts';
import type { KubeObject } from '../kube/objects.ts';
import { identityOf } from '../kube/snapshot.ts';
import { PackageManifests } from '../olm/kinds.ts';
import { CONCERN_CODES } from '../review/concern.ts';

export const RECORD_KEY = 'operatorHub';

const concern = z.object({
  code: z.enum(CONCERN_CODES),
  level: z.enum(['refusal', 'stop', 'note']),
  message: z.string(),
});

/** Objects stand in the List, and are named here as `Kind.group namespace/name`. */
const answer = {
  objects: z.optional(z.array(z.string())),
  log: z.optional(z.string()),
  concerns: z.optional(z.array(concern)),
  unread: z.optional(z.string()),
};

const taken = {
  takenAt: z.iso.datetime(),
  namespace: z.optional(z.string()),
  /** Where each kind was read, so that "none" differs from "not read". */
  read: z.array(z.object({ apiVersion: z.string(), kind: z.string(), namespace: z.optional(z.string()) })),
  servedApis: z.optional(z.array(z.string())),
};

const storedNeed = z.record(z.string(), z.optional(z.union([z.string(), z.boolean()])));

/** What our own snapshots know beyond their items. Other readers of the List ignore it. */
export const snapshotRecord = z.discriminatedUnion('format', [
  z.object({ format: z.literal(1), ...taken, answers: z.record(z.string(), z.object(answer)) }),
  z.object({ format: z.literal(2), ...taken, answers: z.array(z.object({ need: storedNeed, ...answer })) }),
]);

export type SnapshotRecord = z.infer<typeof snapshotRecord>;

export function toStored(need: Need): z.infer<typeof storedNeed> {
  const { what } = need;
  switch (what) {
    case 'objects': {
      const { kind, namespace, name, labelSelector, fieldSelector, view } = need.query;
      return {
        what,
        group: groupOf(kind),
        kind: kind.kind,
        namespace,
        name,
        labelSelector,
        fieldSelector,
        view,
      };
    }
    case 'instances':
      return { what, crd: need.crd };
    case 'log':
      return { what, ...need.request };
    case 'review':
      return { what, ...need.plan };
  }
}

/** The same whatever the order of its fields, which a tool such as `jq -S` changes. */
const idOf = (need: object) => JSON.stringify(need, Object.keys(need).sort());

function keyInFormat1(need: Need): string {
  const { what, kind, namespace, name, labelSelector, view, crd, pod, container, previous } = toStored(need);
  const place = [namespace, name].join('/');
  if (what === 'objects') return [kind, place, labelSelector, view].join(' ');
  const log = [namespace, pod, container, previous ? 'previous' : 'current'].join('/');
  return [what, what === 'log' ? log : (crd ?? place)].join(' ');
}

/** What the doctor was told when the snapshot was taken. */
export function answersIn(record: SnapshotRecord, objects: KubeObject[]): AnswerTo {
  const byId = new Map(objects.map((object) => [itemId(object), object]));
  const stored =
    record.format === 1
      ? Object.entries(record.answers)
      : record.answers.map(({ need, ...told }) => [idOf(need), told] as const);
  const answers = new Map(
    stored.map(([key, told]) => [
      key,
      { ...told, objects: told.objects?.flatMap((id) => byId.get(id) ?? []) },
    ]),
  );
  return (need) => answers.get(record.format === 1 ? keyInFormat1(need) : idOf(toStored(need)));
}

export function itemId(object: KubeObject): string {
  const catalog = object.kind === PackageManifests.kind ? ` ${object.metadata.labels?.catalog ?? ''}` : '';
  return `${identityOf(object)}${catalog}`;
}
