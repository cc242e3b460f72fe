import type { AnswerTo } from '../doctor/examination.ts';
import { groupOf } from '../kube/kinds.ts';
import type { Lookup } from '../kube/lookup.ts';
import type { KubeObject } from '../kube/objects.ts';
import { kindKey, Snapshot } from '../kube/snapshot.ts';
import { messageOf } from '../kube/transport.ts';
import { Subscriptions } from '../olm/kinds.ts';
import { ClusterExtensions } from '../olm/v1/types.ts';
import { parseDocuments } from '../text/documents.ts';
import { groupBy } from '../text/groupBy.ts';
import { fieldOf } from '../text/json.ts';
import { t } from '../text/translate.ts';
import { guessReadings } from './coverage.ts';
import { fileLookup, type ReadLog } from './fileLookup.ts';
import { answersIn, RECORD_KEY, snapshotRecord, type SnapshotRecord } from './format.ts';
import { newestTime, objectsIn } from './objects.ts';

/** One JavaScript string ends just above this. */
export const MAX_FILE_BYTES = 500 * 1000 * 1000;

/** A cluster as a file tells of it. */
export interface SavedCluster {
  snapshot: Snapshot;
  lookup: Lookup;
  /** From our own snapshots: the namespace that they cover, and what the doctor was told then. */
  namespace?: string;
  answers?: AnswerTo;
}

export interface Contents {
  objects: KubeObject[];
  record?: SnapshotRecord;
}

export function expectWithinLimit(name: string, bytes: number): void {
  if (bytes > MAX_FILE_BYTES) {
    throw new Error(
      t(
        '{{name}} is larger than the limit of 500 MB. Leave out copied CSVs with -l \'!olm.copiedFrom\', or use "operator-hub snapshot".',
        { name },
      ),
    );
  }
}

export function contentsOf(name: string, text: string): Contents {
  try {
    const documents = parsed(text);
    const stated = documents.length === 1 ? fieldOf(documents[0], RECORD_KEY) : undefined;
    const record = stated === undefined ? undefined : snapshotRecord.safeParse(stated);
    if (record?.error)
      throw new Error(t('its format is neither 1 nor 2; it was edited, or written by a newer operator-hub'));
    return { objects: documents.flatMap((document) => objectsIn(document)), record: record?.data };
  } catch (cause) {
    throw new Error(t('{{name}} cannot be read: {{reason}}.', { name, reason: messageOf(cause) }), { cause });
  }
}

function parsed(text: string): unknown[] {
  try {
    return parseDocuments(text);
  } catch (cause) {
    if (!(cause instanceof SyntaxError) && (cause as Error).name !== 'YAMLException') throw cause;
    // The parsers go on to quote the file, which may hold secrets.
    const [reason] = messageOf(cause).split(/\n|, (\.\.\.)?"/);
    throw new Error(t('it is truncated, or is neither JSON nor YAML ({{reason}})', { reason }), { cause });
  }
}

/** `readLog` comes with a must-gather. */
export function savedCluster(name: string, { objects, record }: Contents, readLog?: ReadLog): SavedCluster {
  if (
    !record &&
    !objects.some((object) => [Subscriptions, ClusterExtensions].map(groupOf).includes(groupOf(object)))
  ) {
    throw new Error(
      t(
        '{{name}} holds no OLM objects. Save Subscriptions, InstallPlans, CSVs, OperatorGroups and CatalogSources, or use "operator-hub snapshot".',
        { name },
      ),
    );
  }
  const snapshot = record
    ? recordedSnapshot(objects, record)
    : new Snapshot(guessReadings(objects, readLog !== undefined), { now: newestTime(objects) });
  return {
    snapshot,
    lookup: fileLookup(snapshot, objects, readLog ?? (() => Promise.resolve(undefined))),
    namespace: record?.namespace,
    answers: record && answersIn(record, objects),
  };
}

function recordedSnapshot(objects: KubeObject[], { read, takenAt, servedApis }: SnapshotRecord): Snapshot {
  const readings = [
    ...read.map(({ namespace, ...kind }) => ({ kind, namespace, objects: [] })),
    ...[...groupBy(objects, kindKey).values()].map((same) => ({
      kind: same[0],
      name: 'some',
      objects: same,
    })),
  ];
  return new Snapshot(readings, { now: Date.parse(takenAt), servedApis: servedApis && new Set(servedApis) });
}
