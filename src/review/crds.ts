import { dequal } from 'dequal';
import { nameOf, schemaOf, type Crd, type Manifest, type Schema } from '../kube/objects.ts';
import { listOf, someOf, t } from '../text/translate.ts';
import { stop, type Concern } from './concern.ts';
import { placeOf, type Evidence } from './evidence.ts';
import { compareSchemas, prunedFields, type SchemaChange } from './schema.ts';

export interface CrdChange extends SchemaChange {
  name: string;
  state: 'new' | 'same' | 'changed';
  versionsAdded: string[];
  versionsRemoved: string[];
}

const servedVersions = ({ spec }: Crd) =>
  spec?.versions?.filter(({ served }) => served).map(({ name }) => name) ?? [];

/** The version in which objects can be read now and checked against the new CRD. The stored one if possible. */
export function commonVersion(live: Crd, next: Crd): string | undefined {
  const common = servedVersions(live).filter((version) => schemaOf(next, version));
  return (
    common.find((version) => live.spec?.versions?.some(({ name, storage }) => name === version && storage)) ??
    common[0]
  );
}

export function changeOf(live: Crd | undefined, next: Crd): CrdChange {
  const [before, after] = [live ? servedVersions(live) : [], servedVersions(next)];
  const fields: SchemaChange = { added: [], removed: [], tightened: [] };
  const common = after.filter((version) => before.includes(version));
  for (const version of common)
    compareSchemas((live && schemaOf(live, version)) ?? {}, schemaOf(next, version) ?? {}, '', fields);
  const same =
    dequal(before, after) &&
    common.every((version) => live && dequal(schemaOf(live, version), schemaOf(next, version)));
  return {
    name: nameOf(next),
    state: !live ? 'new' : same ? 'same' : 'changed',
    versionsAdded: after.filter((version) => !before.includes(version)),
    versionsRemoved: before.filter((version) => !after.includes(version)),
    added: [...new Set(fields.added)],
    removed: [...new Set(fields.removed)],
    tightened: [...new Set(fields.tightened)],
  };
}

export function crdConcerns(live: Crd, next: Crd, change: CrdChange, evidence: Evidence): Concern[] {
  const { name } = change;
  const instances = evidence.instances.get(name) ?? [];
  const schema = schemaOf(next, commonVersion(live, next));
  const dropped =
    live.status?.storedVersions?.filter(
      (stored) => !next.spec?.versions?.some((version) => version.name === stored),
    ) ?? [];
  return [
    dropped.length > 0 &&
      stop(
        'stored-version-removed',
        t(
          'CRD {{name}} would lose version {{versions}}, in which objects may still be stored. OLM fails the plan halfway.',
          { name, versions: listOf(dropped) },
        ),
      ),
    next.spec?.scope &&
      live.spec?.scope !== next.spec.scope &&
      stop(
        'immutable-field',
        t('The scope of CRD {{name}} would change, which Kubernetes refuses.', { name }),
      ),
    downgrade(change, instances, schema, evidence.sharers.get(name) ?? []),
    tooStrict(name, evidence.misfits.get(name) ?? []),
  ].filter((concern) => typeof concern === 'object');
}

function downgrade(
  { name, removed, versionsRemoved }: CrdChange,
  instances: Manifest[],
  schema: Schema | undefined,
  sharers: string[],
) {
  const losers = instances
    .map((object) => ({ object, fields: schema ? prunedFields(object, schema) : [] }))
    .filter(({ fields }) => fields.length > 0);
  const lost = [...new Set([...losers.flatMap(({ fields }) => fields), ...removed, ...versionsRemoved])];
  if (losers.length === 0 && (sharers.length === 0 || lost.length === 0)) return undefined;
  const sentences = [
    t('CRD {{name}} would lose {{lost}}.', { name, lost: someOf(lost, 10) }),
    sharers.length > 0 && t('It is shared with {{sharers}}.', { sharers: listOf(sharers) }),
    losers.length > 0 &&
      t('These objects would lose data: {{objects}}.', {
        objects: someOf(
          losers.map(({ object }) => placeOf(object)),
          10,
        ),
      }),
  ];
  return stop('crd-downgrade', sentences.filter(Boolean).join(' '));
}

function tooStrict(name: string, failures: string[]) {
  if (failures.length === 0) return undefined;
  return stop(
    'schema-too-strict',
    t('These objects fail the new schema of {{name}}, so OLM fails the plan halfway: {{objects}}.', {
      name,
      objects: someOf(failures, 5),
    }),
  );
}
