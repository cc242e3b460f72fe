import { CORE_SCHEMA, loadAll, mergeTag } from 'js-yaml';
import { dropNulls, jsonOrUndefined } from './json.ts';
import { jsonSplitter } from './jsonSplitter.ts';
import { t } from './translate.ts';

// Real CRDs nest about 40 deep.
const MAX_DEPTH = 200;
// Without aliases, a text cannot hold more values than characters. Real aliases add few.
const SPARE_VALUES = 100_000;

// Kubernetes keeps timestamps as text, and honours merge keys.
const SCHEMA = CORE_SCHEMA.withTags(mergeTag);

/** Every JSON or YAML document of a text, without null fields. A bomb of aliases or nesting is refused. */
export function parseDocuments(text: string): unknown[] {
  const isJson = /^\s*(\[\s*)?\{\s*"/.test(text) && !/^---/m.test(text);
  const documents = isJson ? withinBounds(jsonDocuments(text), text) : yamlDocuments(text);
  return dropNulls(documents).filter((document) => document !== null && document !== undefined);
}

/** Of two equal keys the later wins, as in Kubernetes. */
export const yamlDocuments = (text: string): unknown[] =>
  withinBounds(loadAll(text, { schema: SCHEMA, json: true, maxDepth: MAX_DEPTH }), text);

function withinBounds(documents: unknown[], text: string): unknown[] {
  spend(documents, { values: text.length + SPARE_VALUES }, 0);
  return documents;
}

function jsonDocuments(text: string): unknown[] {
  const whole = jsonOrUndefined(text);
  if (whole) return [whole];
  const split = jsonSplitter();
  return [...split(text), ...split(undefined)].map((document): unknown => JSON.parse(document));
}

function spend(value: unknown, budget: { values: number }, depth: number): void {
  if (--budget.values < 0 || depth > MAX_DEPTH)
    throw new Error(t('it is larger or deeper than any real manifest'));
  if (typeof value === 'object' && value)
    for (const child of Object.values(value)) spend(child, budget, depth + 1);
}
