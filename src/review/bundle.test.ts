import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { toYaml } from '../kube/yaml.ts';
import { decodeBundle } from './bundle.ts';

const packed = (text) => ({
  metadata: { annotations: { 'olm.contentEncoding': 'gzip+base64' } },
  binaryData: { file: btoa(gzipSync(text).toString('base64')) },
});

test('gives back any manifest, packed or plain, as YAML or JSON', async () => {
  const data = fc.dictionary(
    fc.stringMatching(/^[a-z]+$/),
    fc.oneof(fc.string({ unit: 'grapheme' }), fc.constantFrom('no', '2027-01-04', '1.10')),
    { noNullPrototype: true },
  );
  await fc.assert(
    fc.property(data, fc.constantFrom(toYaml, JSON.stringify), async (data, write) => {
      const manifest = { kind: 'ConfigMap', metadata: { name: 'a' }, data };
      expect(await decodeBundle(packed(write(manifest)))).toEqual([manifest]);
      expect(await decodeBundle({ metadata: {}, data: { file: write(manifest) } })).toEqual([manifest]);
    }),
    { numRuns: 60 },
  );
});

test('reads a BOM, CRLF, merge keys and several documents', async () => {
  const text =
    '\ufeffkind: A\r\nbase: &base {name: a}\r\nmetadata: {<<: *base, at: 2027-01-04}\r\n---\r\n---\r\nkind: B\r\nmetadata: {name: b}\r\n';
  expect(await decodeBundle(packed(text))).toMatchObject([
    { metadata: { name: 'a', at: '2027-01-04' } },
    { kind: 'B' },
  ]);
});

const aliases = Array.from(
  { length: 12 },
  (_, level) => `l${level + 1}: &l${level + 1} [${Array(9).fill(`*l${level}`)}]`,
);

test.each([
  ['gzip', () => Buffer.alloc(70 * 1024 * 1024, ' ')],
  ['aliases', () => ['l0: &l0 [a]', ...aliases].join('\n')],
  ['nesting', () => `{"a":${'['.repeat(5000)}${']'.repeat(5000)}}`],
])('refuses a bomb of %s', (_what, bomb) =>
  expect(decodeBundle(packed(bomb()))).rejects.toThrow(/larger .*than any real/),
);
