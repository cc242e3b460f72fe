import { expect, test } from 'vitest';
import { validatorFor } from './validation.ts';

const text = { type: 'string' };
const validatorOf = (properties) => validatorFor({ type: 'object', properties });

test("validates without tripping over Kubernetes' dialect", () => {
  const validate = validatorOf({
    a: { ...text, nullable: true },
    b: { type: 'array', items: { ...text, pattern: '(?i)^[[:alpha:]]$' } },
    c: { type: 'integer', minimum: 1, exclusiveMinimum: true, format: 'int32' },
    d: { anyOf: [{ type: 'integer' }, text], pattern: '^\\d+%$' },
    e: { ...text, not: { pattern: '^x' } },
  });
  expect(validate({ a: null, b: ['X'], c: 2, d: 5, e: 'y' })).toBeUndefined();
  expect(validate({ b: ['X', '1'] })).toMatch(/^b\.1: /);
  expect(validate({ c: 1 })).toMatch(/^c: /);
  expect(validate({ d: true })).toMatch(/^d: /);
  expect(validate({ d: 'five' })).toMatch(/^d: /);
});

test('a schema that would never finish backtracking gets its answer', () => {
  const [pattern, bait] = ['^(a+)+$', `${'a'.repeat(5000)}!`];
  expect(validatorOf({ a: { ...text, pattern } })({ a: bait })).toMatch(/^a: /);
  const smuggled = validatorOf({
    a: { allOf: [{ pattern }], $ref: '#/properties/a' },
    b: { patternProperties: { [pattern]: text } },
  });
  expect(smuggled({ a: bait, b: { [bait]: '' } })).toBeUndefined();
});
