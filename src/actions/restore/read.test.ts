import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { backupText } from './backup.ts';
import { objectsInBackup } from './read.ts';

const objects = fc
  .uniqueArray(fc.stringMatching(/^[a-z]{1,6}$/), { minLength: 1, maxLength: 4 })
  .chain((names) =>
    fc.tuple(
      ...names.map((name) =>
        fc
          .dictionary(
            fc.stringMatching(/^[a-z]{1,4}$/),
            fc.oneof(fc.string(), fc.constantFrom('no', '1e3', 'a\nb\n', '2024-01-01')),
            { noNullPrototype: true },
          )
          .map((data) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data })),
      ),
    ),
  );

test('a backup reads the same however it was saved again', async () => {
  await fc.assert(
    fc.property(objects, fc.string(), (all, missing) => {
      const text = backupText({ objects: all, missing: [`${missing}\nkind: Secret`] });
      const list = JSON.stringify({ apiVersion: 'v1', kind: 'List', items: all });
      for (const saved of [
        text,
        text.replaceAll('\n', '\r\n'),
        `\ufeff${text}`,
        `---\n${text}---\n`,
        list,
        JSON.stringify(all),
      ])
        expect(objectsInBackup(saved)).toEqual(all);
    }),
    { numRuns: 25 },
  );
});

test.each([
  ['# nothing', 'holds no object'],
  ['apiVersion: v1\nkind: Secret', 'Object 1 has no metadata.name'],
  ['just words', 'Object 1 has no apiVersion'],
  [
    '{apiVersion: v1, kind: Secret, metadata: {name: a}}\n---\n{apiVersion: v1, kind: Secret, metadata: {name: a}}',
    'Secret a twice',
  ],
  ['a: [', 'line 1'],
])('%j is refused', (text, words) => expect(() => objectsInBackup(text)).toThrow(words));
