import { dequal } from 'dequal';
import { differences, mergePatch, pathKey, withValue } from '../../instances/path.ts';
import type { KubeClient, WriteOptions } from '../../kube/client.ts';
import type { Kind } from '../../kube/kinds.ts';
import { isNamespaceName, nameOf, namespaceOf, type Manifest } from '../../kube/objects.ts';
import { ApiError, ignoring } from '../../kube/transport.ts';
import { listAt, textAt } from '../../text/json.ts';
import { t } from '../../text/translate.ts';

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

export interface Edited {
  kind: Kind<Manifest>;
  draft: Manifest;
  /** What the edit began from. Without it, the object is new. */
  base?: Manifest;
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

const without = (fields: object, names: string[]) =>
  Object.fromEntries(Object.entries(fields).filter(([name]) => !names.includes(name)));

/** The part of an object that people write. */
export const editablePart = (object: Manifest): Manifest =>
  ({
    ...without(object, ['status']),
    metadata: without(object.metadata, SET_BY_THE_CLUSTER),
  }) as unknown as Manifest;

/** Their object, with the user's own changes made again on top of it. */
export const rebased = (base: Manifest, draft: Manifest, theirs: Manifest): Manifest =>
  differences(editablePart(base), draft).reduce<unknown>(
    (object, { path, value }) => withValue(object, path, value),
    editablePart(theirs),
  ) as Manifest;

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

/** Writes only the fields that were changed, and only if nobody has changed any other in the meantime. */
export async function saveInstance(
  client: KubeClient,
  edited: Edited,
  options: WriteOptions,
): Promise<Manifest> {
  expectSameObject(edited);
  const { kind, draft, base } = edited;
  const refused = (error: unknown): never => {
    throw refusalIn(error);
  };
  if (!base) return client.create(kind, editablePart(draft), options).catch(refused);
  const changes = differences(editablePart(base), editablePart(draft));
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const live = await client.find(kind, nameOf(base), base.metadata.namespace);
    if (!live || live.metadata.uid !== base.metadata.uid)
      throw new Error(t('It has been deleted since you began. Copy the YAML to keep your changes.'));
    if (!dequal(editablePart(live), editablePart(base))) throw new Conflict(live);
    const patch = mergePatch([
      ...changes,
      { path: ['metadata', 'resourceVersion'], value: live.metadata.resourceVersion },
    ]);
    const saved = await client.patch(kind, live, patch, options).catch(ignoring(409)).catch(refused);
    if (saved) return saved;
  }
  throw new Error(t('It keeps changing; try again.'));
}
