import { Validator, type Schema as JsonSchema } from '@cfworker/json-schema';
import { RE2JS } from 're2js';
import type { Schema } from '../kube/objects.ts';
import { rounded } from '../text/exactJson.ts';
import { fieldOf, isRecord, listAt } from '../text/json.ts';

// Only these are taken from a bundle. The validator would run others, such as `pattern`, with no bound on their time.
const PLAIN_KEYWORDS =
  /^(type|enum|required|multipleOf|(min|max)(imum|Length|Items|Properties)|exclusiveM(in|ax)imum)$/;

function asJsonSchema(schema: Schema): JsonSchema {
  const { type, nullable, properties, items, additionalProperties } = schema;
  const branches = (keyword: string) => (listAt(schema, keyword) as Schema[]).map(asJsonSchema);
  // Without its pattern, a branch of these would fail what the API server lets pass.
  const isWhole = (keyword: string) =>
    keyword in schema && !JSON.stringify(fieldOf(schema, keyword)).includes('"pattern"');
  return {
    ...Object.fromEntries(Object.entries(schema).filter(([keyword]) => PLAIN_KEYWORDS.test(keyword))),
    ...(nullable && type && { type: [type, 'null'] }),
    ...(items && { items: asJsonSchema(items) }),
    ...(typeof additionalProperties === 'object' && {
      additionalProperties: asJsonSchema(additionalProperties),
    }),
    ...(properties && {
      properties: Object.fromEntries(
        Object.entries(properties).map(([name, field = {}]) => [name, asJsonSchema(field)]),
      ),
    }),
    ...('anyOf' in schema && { anyOf: branches('anyOf') }),
    ...('allOf' in schema && { allOf: branches('allOf') }),
    ...(isWhole('oneOf') && { oneOf: branches('oneOf') }),
    ...(isWhole('not') && { not: asJsonSchema(fieldOf(schema, 'not') as Schema) }),
  } as JsonSchema;
}

/** With RE2, as the API server does. Its time is linear, whatever the pattern. */
function patternMatcher(): (pattern: string, text: string) => boolean {
  const compiled = new Map<string, RE2JS>();
  return (pattern, text) => {
    try {
      const expression = compiled.get(pattern) ?? RE2JS.compile(pattern);
      compiled.set(pattern, expression);
      return expression.test(text);
    } catch {
      // The API server refuses the CRD itself then.
      return true;
    }
  };
}

/** Returns a function that says why an object fails the schema, if it does. */
export function validatorFor(root: Schema): (object: object) => string | undefined {
  const validator = new Validator(rounded(asJsonSchema(root)), { defaultDraft: '4' });
  const matches = patternMatcher();

  function mismatchIn(value: unknown, schema: Schema | undefined, path: string[]): string | undefined {
    if (!schema) return undefined;
    const { pattern, items, properties = {}, additionalProperties: others } = schema;
    if (typeof value === 'string')
      return pattern && !matches(pattern, value)
        ? `${path.join('.')}: String does not match pattern.`
        : undefined;
    const schemaAt = (key: string) => {
      if (Array.isArray(value)) return items;
      return Object.hasOwn(properties, key) ? properties[key] : isRecord(others) ? others : undefined;
    };
    return Object.entries(value ?? {})
      .map(([key, child]) => mismatchIn(child, schemaAt(key), [...path, key]))
      .find(Boolean);
  }

  return (object) => {
    const error = validator.validate(rounded(object)).errors.at(-1);
    return error
      ? `${error.instanceLocation.slice(2).replaceAll('/', '.')}: ${error.error}`
      : mismatchIn(object, root, []);
  };
}
