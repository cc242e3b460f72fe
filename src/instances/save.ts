import type { KubeClient, WriteOptions } from '../kube/client.ts';
import type { Kind } from '../kube/kinds.ts';
import { mergePatchBetween, mergeThreeWay } from '../kube/merge/merge.ts';
import { isSameJson } from '../kube/merge/sameJson.ts';
import { isNamespaceName, nameOf, namespaceOf, type Manifest } from '../kube/objects.ts';
import { pause } from '../kube/pause.ts';
import { ApiError, hasCode, messageOf } from '../kube/transport.ts';
import { listAt, textAt } from '../text/json.ts';
import { t } from '../text/translate.ts';
import { pathKey } from './path.ts';

export interface FieldError {
  /** As `pathKey` spells it; empty for the object as a whole. */
  field: string;
  message: string;
  unknown?: boolean;
}

/** Nothing was written. */
export class Refused extends Error {
  readonly errors: FieldError[];

  constructor(errors: FieldError[]) {
    super(errors.map(({ message }) => message).join(' '));
    this.errors = errors;
  }
}

/** Someone else has changed it since the edit began. Nothing was written. */
export class Conflict extends Error {
  readonly theirs: Manifest;

  constructor(theirs: Manifest) {
    super(t('Someone else has changed this since you began. Nothing was saved.'));
    this.theirs = theirs;
  }
}

/** A write was sent, and it cannot be told whether the cluster took it. */
export class Unconfirmed extends Error {}

export interface Edited {
  kind: Kind<Manifest>;
  draft: Manifest;
  /** What the edit began from. Without it, the object is new. */
  base?: Manifest;
  /** An earlier save of this edit ended as `Unconfirmed`. */
  mayBeSaved?: boolean;
}

const SET_BY_THE_CLUSTER = [
  'uid',
  'resourceVersion',
  'generation',
  'creationTimestamp',
  'managedFields',
  'deletionTimestamp',
  'deletionGracePeriodSeconds',
  'selfLink',
];
// An operator can keep writing the status while a save is under way.
const ATTEMPTS = 5;
// A write whose reply was lost may still be on its way.
const READ_BACK_AFTER_MS = [0, 1000, 2000];

const without = (fields: object, names: string[]) =>
  Object.fromEntries(Object.entries(fields).filter(([name]) => !names.includes(name)));

/** The part of an object that people write. */
export const editablePart = (object: Manifest): Manifest =>
  ({
    ...without(object, ['status']),
    metadata: without(object.metadata, SET_BY_THE_CLUSTER),
  }) as unknown as Manifest;

function expectSameObject({ kind, draft, base }: Edited): void {
  const fixed: [field: string, value: unknown, wanted: unknown][] = [
    ['kind', draft.kind, kind.kind],
    ['apiVersion', draft.apiVersion, kind.apiVersion],
    ['metadata.name', draft.metadata.name, (base ?? draft).metadata.name],
    ['metadata.namespace', draft.metadata.namespace, (base ?? draft).metadata.namespace],
  ];
  const errors = fixed
    .filter(([, value, wanted]) => value !== wanted)
    .map(([field, , wanted]) => ({
      field,
      message: t('This has to stay {{wanted}}.', { wanted: JSON.stringify(wanted) }),
    }));
  if (kind.namespaced && !isNamespaceName(namespaceOf(draft)))
    errors.push({ field: 'metadata.namespace', message: t('Choose a namespace.') });
  if (errors.length > 0) throw new Refused(errors);
}

function refusalIn(error: unknown): unknown {
  if (!(error instanceof ApiError) || ![400, 409, 422].includes(error.code)) return error;
  const unknown = [...error.message.matchAll(/unknown field \\?"([^"\\]+)/g)].map(([, field = '']) => ({
    field: pathKey(field),
    message: t('The cluster does not know this field, and would drop it.'),
    unknown: true,
  }));
  const causes = listAt(error.status, 'details', 'causes').map((cause) => ({
    field: pathKey(textAt(cause, 'field')?.replace('<nil>', '') ?? ''),
    message: textAt(cause, 'message') ?? '',
  }));
  const whole = { field: error.code === 409 ? 'metadata.name' : '', message: error.message };
  return new Refused([unknown, causes].find((errors) => errors.length > 0) ?? [whole]);
}

/** Whether `live` has every change that leads from `base` to `wanted`, whatever else has happened to it. */
function holds(live: Manifest, base: Manifest | undefined, wanted: Manifest): boolean {
  if (base && live.metadata.uid !== base.metadata.uid) return false;
  const theirs = editablePart(live);
  const { merged, clashes } = mergeThreeWay(base && editablePart(base), editablePart(wanted), theirs);
  return clashes.length === 0 && isSameJson(merged, theirs);
}

const readLive = (client: KubeClient, { kind, draft }: Edited) =>
  client.find(kind, nameOf(draft), draft.metadata.namespace);

const unreadable = (cause: unknown) =>
  new Unconfirmed(t('It could not be read back: {{reason}}', { reason: messageOf(cause) }), { cause });

/** After a write without a clear answer. `expected` is its dry run's result, with the cluster's defaults. */
async function readBack(
  client: KubeClient,
  edited: Edited,
  expected: Manifest,
  cause: unknown,
): Promise<Manifest> {
  const { base, draft } = edited;
  const reason = messageOf(cause);
  if (!nameOf(draft))
    throw new Unconfirmed(t('Its name is generated, so look for it in the list. ({{reason}})', { reason }), {
      cause,
    });
  let failure: unknown;
  for (const delay of READ_BACK_AFTER_MS) {
    await pause(delay);
    try {
      const live = await readLive(client, edited);
      if (live && (holds(live, base, expected) || holds(live, base, draft))) return live;
      failure = isSameJson(live && editablePart(live), base && editablePart(base))
        ? new Error(
            t('The request failed, and the cluster does not have your changes: {{reason}}', { reason }),
            { cause },
          )
        : new Unconfirmed(
            t('The request failed, and someone else has changed it meanwhile: {{reason}}', { reason }),
            { cause },
          );
    } catch (error) {
      failure = unreadable(error);
    }
  }
  throw failure;
}

function expectUnchanged(base: Manifest, live: Manifest | undefined): void {
  if (!live || live.metadata.uid !== base.metadata.uid)
    throw new Error(t('It has been deleted since you began. Copy the YAML to keep your changes.'));
  if (!isSameJson(editablePart(live), editablePart(base))) throw new Conflict(live);
}

function write(
  client: KubeClient,
  { kind, draft }: Edited,
  live: Manifest | undefined,
  options: WriteOptions,
) {
  if (!live) return client.create(kind, editablePart(draft), options);
  const wanted = editablePart(draft);
  const metadata = { ...wanted.metadata, resourceVersion: live.metadata.resourceVersion };
  return client.patch(kind, live, mergePatchBetween(editablePart(live), { ...wanted, metadata }), options);
}

// A browser sends a request again when its connection breaks, so even a 409 can follow our own write.
const isClearRefusal = (error: unknown) =>
  error instanceof ApiError && error.code < 500 && !hasCode(error, 408, 409);

/**
 * After a dry run, writes only the fields that were changed, and only if nobody has changed any other in the
 * meantime. Any error but `Unconfirmed` means that nothing was written.
 */
export async function saveInstance(
  client: KubeClient,
  edited: Edited,
  options: WriteOptions,
): Promise<Manifest> {
  expectSameObject(edited);
  const { draft, base, mayBeSaved } = edited;
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const live =
      base || (mayBeSaved && nameOf(draft))
        ? await readLive(client, edited).catch((error: unknown) => {
            throw mayBeSaved ? unreadable(error) : error;
          })
        : undefined;
    if (live && holds(live, base, draft)) return live;
    if (base) expectUnchanged(base, live);
    const send = (more?: WriteOptions) => write(client, edited, base && live, { ...options, ...more });
    let expected: Manifest | undefined;
    try {
      expected = await send({ dryRun: 'All' });
      return options.dryRun ? expected : await send();
    } catch (error) {
      if (base && hasCode(error, 409)) continue;
      if (!expected || isClearRefusal(error)) throw refusalIn(error);
      return readBack(client, edited, expected, error);
    }
  }
  throw new Error(t('It keeps changing; try again.'));
}
