import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { MAX_DOCUMENT_CHARS, splitDocuments } from './documents.ts';

async function parseAll(chunks) {
  const values = [];
  for await (const document of splitDocuments(chunks)) values.push(document.parse());
  return values;
}

const awkward = fc.string({ unit: fc.constantFrom('{', '}', '"', '\\', '\n---\n', 'a', 'é') });
const documents = fc.array(fc.record({ schema: awkward, nested: fc.record({ text: awkward }) }), {
  maxLength: 4,
});
const cut = (text, size) => text.match(new RegExp(`[^]{1,${size}}`, 'g')) ?? [];

test.each([
  ['JSON lines', (values) => values.map((value) => JSON.stringify(value)).join('\n')],
  ['JSON with nothing between', (values) => values.map((value) => JSON.stringify(value)).join('')],
  ['indented JSON', (values) => values.map((value) => `\r\n ${JSON.stringify(value, null, 2)}`).join('')],
  ['YAML', (values) => values.map((value) => `---\n${stringify(value)}`).join('')],
])('%s gives the same documents wherever the chunks end', async (_form, write) => {
  await fc.assert(
    fc.property(documents, fc.integer({ min: 1, max: 40 }), async (values, size) => {
      expect(await parseAll(cut(write(values), size))).toEqual(values);
    }),
  );
});

test('refuses a document past the limit', async () => {
  await expect(parseAll(['{"a":"', 'x'.repeat(MAX_DOCUMENT_CHARS)])).rejects.toThrow('larger than 64 MB');
});
