import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { hasShared } from '../../tests/support/shared.ts';
import { examineObjects, EXPECTED, objectsOf } from '../../tests/support/states.ts';
import { Snapshot } from '../kube/snapshot.ts';
import { diagnose } from './diagnose.ts';
import { Memory } from './memory.ts';

const SCOPE = { beyondOperators: true };

const without = ({ readings, now }, isDropped, later = 0) =>
  new Snapshot(
    readings.map((reading) => ({
      ...reading,
      objects: reading.objects.filter((object) => !isDropped(object)),
    })),
    { now: now + later },
  );

describe.skipIf(!hasShared)('what is remembered', () => {
  test.each(Object.keys(EXPECTED))('of %s never differs from a fresh diagnosis', async (state) => {
    const { snapshot, answers } = await examineObjects(objectsOf(state));
    const answered = ({ key }) => answers.get(key);
    const memory = new Memory();
    function expectFresh(next, told = answered) {
      const summary = ({ findings, installations, needs }) => [
        findings,
        installations.map(({ progress }) => progress),
        needs,
      ];
      expect(summary(diagnose(next, SCOPE, told, memory))).toEqual(summary(diagnose(next, SCOPE, told)));
    }
    const objects = snapshot.readings.flatMap((reading) => reading.objects);
    const sampled = await fc.sample(fc.constantFrom(...objects), 5);
    const whole = () => without(snapshot, () => false);
    for (const next of [
      ...[...new Set(objects.map(({ kind }) => kind))].flatMap((kind) => [
        without(snapshot, (object) => object.kind === kind),
        new Snapshot(
          snapshot.readings.filter((reading) => reading.kind.kind !== kind),
          snapshot,
        ),
      ]),
      ...sampled.map((one) => without(snapshot, (object) => object === one)),
      without(snapshot, () => false, 3_600_000),
      new Snapshot(snapshot.readings, { now: snapshot.now, servedApis: new Set() }),
    ]) {
      expectFresh(whole());
      expectFresh(next);
    }
    expectFresh(whole());
    expectFresh(whole(), () => undefined);
  });

  test('spares the namespaces that a change does not reach', async () => {
    const { snapshot } = await examineObjects(objectsOf('healthy'));
    const memory = new Memory();
    const isPod = ({ kind, metadata }) => kind === 'Pod' && metadata.namespace === 'amberly-system';
    const [before, after] = [snapshot, without(snapshot, isPod)].map(
      (next) => diagnose(next, SCOPE, () => undefined, memory).operators,
    );
    expect(after.filter((operator) => before.includes(operator)).map(({ name }) => name)).toEqual([
      'lantern',
    ]);
  });
});
