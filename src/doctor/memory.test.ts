import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { hasShared } from '../../tests/support/shared.ts';
import { examineObjects, EXPECTED, objectsOf } from '../../tests/support/states.ts';
import { Snapshot } from '../kube/snapshot.ts';
import { diagnose } from './diagnose.ts';
import { Memory } from './memory.ts';

test.skipIf(!hasShared)('what is remembered never differs from a fresh diagnosis', async () => {
  const states = await Promise.all(Object.keys(EXPECTED).map((state) => examineObjects(objectsOf(state))));
  const change = fc.record({
    without: fc.oneof(fc.constant(0), fc.nat()),
    later: fc.boolean(),
    isAnswered: fc.boolean(),
  });
  await fc.assert(
    fc.property(fc.constantFrom(...states), fc.array(change, { minLength: 6 }), (state, changes) => {
      const { snapshot, scope, answers } = state;
      const objects = snapshot.readings.flatMap((reading) => reading.objects);
      const memory = new Memory();
      for (const { without, later, isAnswered } of changes) {
        const readings = snapshot.readings.map((reading) => ({
          ...reading,
          objects: reading.objects.filter((object) => object !== objects[without % objects.length]),
        }));
        const next = new Snapshot(readings, { now: snapshot.now + Number(later) * 3_600_000 });
        const told = isAnswered ? answers.get : () => undefined;
        expect(diagnose(next, scope, told, memory)).toEqual(diagnose(next, scope, told));
      }
    }),
    { numRuns: 200 },
  );
});
