import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyEvent, LOADING } from './collection.ts';

const anObject = fc.record({
  metadata: fc.record({
    namespace: fc.constantFrom('a', 'b'),
    name: fc.constantFrom('x', 'y', 'z'),
    resourceVersion: fc.uuid(),
  }),
});
const sameName = (a, b) =>
  a.metadata.name === b.metadata.name && a.metadata.namespace === b.metadata.namespace;
const anEvent = fc.oneof(
  fc.record({ type: fc.constantFrom('changed', 'deleted'), object: anObject }),
  fc.record({ type: fc.constant('listed'), objects: fc.uniqueArray(anObject, { comparator: sameName }) }),
  fc.record({ type: fc.constant('failed'), code: fc.constantFrom(0, 429, 500), message: fc.string() }),
);

test('any events leave what a plain list would hold, and never change an earlier state', async () => {
  await fc.assert(
    fc.property(fc.array(anEvent), (events) => {
      let [collection, model] = [applyEvent(LOADING, { type: 'listed', objects: [] }), []];
      for (const event of events) {
        const [previous, before] = [collection, [...collection.objects.values()]];
        collection = applyEvent(collection, event);
        expect([...previous.objects.values()]).toEqual(before);
        if (event.objects) model = event.objects;
        if (event.object) model = model.filter((other) => !sameName(other, event.object));
        if (event.type === 'changed') model.push(event.object);
        expect(new Set(collection.objects.values())).toEqual(new Set(model));
      }
    }),
  );
});

test.each([
  [0, 'stale', 1],
  [403, 'forbidden', 0],
  [404, 'absent', 0],
])('a failure with code %i makes a live collection %s', (code, state, size) => {
  const live = applyEvent(LOADING, { type: 'listed', objects: [{ metadata: { name: 'x' } }] });
  expect(applyEvent(live, { type: 'failed', code, message: '' })).toMatchObject({ state, objects: { size } });
});

test('a collection that never loaded is unreachable, not empty', () => {
  expect(applyEvent(LOADING, { type: 'failed', code: 0, message: '' }).state).toBe('unreachable');
});
