import { parseAllDocuments, stringify, type Tags } from 'yaml';
import type { Manifest } from '../kube/objects.ts';
import { ExactInteger, integerOf, isMap, parseExact, rawJSON } from '../text/exactJson.ts';
import { t } from '../text/translate.ts';

// Kubernetes reads YAML 1.1, where an unquoted `no` or `on` is a boolean.
export const toYaml = (value: unknown): string =>
  stringify(value, (_key, held: unknown) => (held instanceof ExactInteger ? BigInt(held.digits) : held), {
    version: '1.1',
    lineWidth: 0,
    aliasDuplicateObjects: false,
  });

export const toYamlStream = (objects: unknown[]): string => objects.map(toYaml).join('---\n');

// kubectl reads `yes` as a boolean, but leaves dates and `1:30` as text.
const AS_KUBERNETES = {
  version: '1.1',
  intAsBigInt: true,
  customTags: (tags: Tags): Tags =>
    tags.filter(
      (tag) =>
        typeof tag === 'string' ||
        (tag.format !== 'TIME' && !/:(timestamp|binary|set|omap|pairs)$/.test(tag.tag)),
    ),
} as const;

function asJsonNumber(key: string, value: unknown): unknown {
  const isHuge = typeof value === 'bigint' && integerOf(value) === undefined;
  // A schema's `number` can be that large, and comes back unchanged if it is one that a float holds.
  if (isHuge && String(Number(value)) === String(value)) return Number(value);
  if (isHuge || (typeof value === 'number' && !Number.isFinite(value)))
    throw new Error(
      t('Kubernetes cannot store the number at "{{key}}". Put it in quotes to make it text.', { key }),
    );
  return typeof value === 'bigint' ? rawJSON(String(value)) : value;
}

/** Every document of a text, read as kubectl does, with 64-bit integers kept exact. */
export function documentsInYaml(text: string): unknown[] {
  const documents = parseAllDocuments(text, AS_KUBERNETES);
  const [error] = documents.flatMap(({ errors, warnings }) => [
    ...errors,
    // An unquoted `!secret` is an unknown tag, and would be saved as an empty string.
    ...warnings.filter(({ code }) => code === 'TAG_RESOLVE_FAILED'),
  ]);
  if (error) throw new Error(error.message.split('\n')[0]?.replace(/:$/, '.'));
  const values = documents.map((document) => document.toJS() as unknown).filter((found) => found !== null);
  // Aliases become copies, and one that contains itself is refused.
  return parseExact(JSON.stringify(values, asJsonNumber)) as unknown[];
}

/** One object as a person typed or pasted it. */
export function fromYaml(text: string): Manifest {
  const [value, ...more] = documentsInYaml(text);
  if (more.length > 0) throw new Error(t('This holds several documents; keep one.'));
  if (!isMap(value) || !isMap(value.metadata))
    throw new Error(t('This is not a Kubernetes object: it has no metadata.'));
  return value as unknown as Manifest;
}
