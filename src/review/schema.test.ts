import { expect, test } from 'vitest';
import { compareSchemas, prunedFields } from './schema.ts';

const object = (properties, rest) => ({ type: 'object', properties, ...rest });
const [text, open] = [{ type: 'string' }, { type: 'object', 'x-kubernetes-preserve-unknown-fields': true }];

test('names the outermost fields that come, go or tighten', () => {
  const old = object({
    spec: object({
      gone: object({ inner: text }),
      list: { items: object({ a: text }) },
      size: text,
      loosened: object({ a: text }),
    }),
  });
  const next = object({
    spec: object(
      { fresh: text, list: { items: object({}) }, size: { type: 'integer' }, loosened: open },
      { required: ['fresh'] },
    ),
  });
  expect(compareSchemas(old, next)).toEqual({
    added: ['spec.fresh'],
    removed: ['spec.gone', 'spec.list[].a'],
    tightened: ['spec.fresh', 'spec.size'],
  });
});

test('prunes as the API server does', () => {
  const schema = object({
    spec: object({
      map: { additionalProperties: object({ a: text }) },
      free: open,
      list: { items: object({}) },
    }),
  });
  const value = {
    kind: 'A',
    metadata: { name: 'a' },
    spec: { map: { key: { a: '', b: 1 } }, free: { x: { y: 1 } }, list: [{ c: 1 }], constructor: 1 },
  };
  expect(prunedFields(value, schema)).toEqual(['spec.map.key.b', 'spec.list[].c', 'spec.constructor']);
});
