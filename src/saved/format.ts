import * as z from 'zod/mini';
import { keyOf, type KubeObject } from '../kube/objects.ts';
import { kindKey } from '../kube/snapshot.ts';
import { PackageManifests } from '../olm/kinds.ts';
import { CONCERN_CODES } from '../review/concern.ts';

export const RECORD_KEY = 'operatorHub';

const concern = z.object({
  code: z.enum(CONCERN_CODES),
  level: z.enum(['refusal', 'stop', 'note']),
  message: z.string(),
});

/** What our own snapshots know beyond their items. Other readers of the List ignore it. */
export const snapshotRecord = z.object({
  format: z.literal(1),
  takenAt: z.iso.datetime(),
  namespace: z.optional(z.string()),
  /** Where each kind was read, so that "none" differs from "not read". */
  read: z.array(z.object({ apiVersion: z.string(), kind: z.string(), namespace: z.optional(z.string()) })),
  servedApis: z.optional(z.array(z.string())),
  /** By the key of the doctor's question. Objects stand in the List, and are named here as `Kind.group namespace/name`. */
  answers: z.record(
    z.string(),
    z.object({
      objects: z.optional(z.array(z.string())),
      log: z.optional(z.string()),
      concerns: z.optional(z.array(concern)),
      unread: z.optional(z.string()),
    }),
  ),
});

export type SnapshotRecord = z.infer<typeof snapshotRecord>;

export function itemId(object: KubeObject): string {
  const catalog = object.kind === PackageManifests.kind ? ` ${object.metadata.labels?.catalog ?? ''}` : '';
  return `${kindKey(object)} ${keyOf(object)}${catalog}`;
}
