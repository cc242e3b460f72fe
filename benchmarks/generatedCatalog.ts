import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { invent } from '../src/sandbox/catalog/invent.ts';

const SYLLABLES = 'ba cro del fen gra hul ix jor ka lum mer nox os pli qua ros sta tur ul vex wy zen'.split(
  ' ',
);
const TOPICS = 'postgres prometheus cloud storage kafka backup network security cluster monitoring'.split(
  ' ',
);
const CATEGORIES = ['Database', 'Monitoring', 'Storage', 'Security', 'Networking', 'Big Data'];

/** Writes a catalog of made-up packages, different for each seed, and returns their names. */
export async function writeGeneratedCatalog(
  folder: string,
  packages: number,
  seed: number,
): Promise<string[]> {
  const madeUp = fc
    .array(fc.constantFrom(...SYLLABLES), { minLength: 2, maxLength: 3 })
    .map((parts) => parts.join(''));
  const word = fc.oneof(
    { arbitrary: madeUp, weight: 9 },
    { arbitrary: fc.constantFrom(...TOPICS), weight: 1 },
  );
  const words = (length: number) => fc.array(word, { minLength: length, maxLength: length });
  const operator = fc.record({
    title: words(2),
    blurb: words(20),
    keywords: words(8),
    provider: madeUp,
    categories: fc.constantFrom(...CATEGORIES),
  });
  const operators = (await fc.sample(operator, { seed, numRuns: packages })).map(
    ({ title, blurb, ...rest }, index) => ({
      ...rest,
      name: `${title.join('-')}-${index}`,
      title: title.join(' '),
      blurb: blurb.join(' '),
      kinds: ['Thing'],
    }),
  );
  writeFileSync(
    join(folder, 'index.json'),
    operators
      .flatMap(invent)
      .map((document) => JSON.stringify(document))
      .join('\n'),
  );
  return operators.map(({ name }) => name);
}
