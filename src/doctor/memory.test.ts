import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { hasShared } from '../../tests/support/shared.ts';
import { examineObjects, EXPECTED, objectsOf } from '../../tests/support/states.ts';
import { isSwept } from '../../tests/support/sweep.ts';
import { Snapshot } from '../kube/snapshot.ts';
import { diagnose } from './diagnose.ts';
import { Memory } from './memory.ts';

const SCOPE = { beyondOperators: true };

// These two depend on other namespaces.
const ALWAYS = ['unrelated-catalog-down', 'overlapping-groups'];
const STATES = Object.keys(EXPECTED).filter((state) => ALWAYS.includes(state) || isSwept(state));

const without = ({ readings, now }, isDropped, later = 0) =>
  new Snapshot(
    readings.map((reading) => ({
      ...reading,
      objects: reading.objects.filter((object) => !isDropped(object)),
    })),
    { now: now + later },
  );

describe.skipIf(!hasShared)('what is remembered', () => {
  test.each(STATES)('of %s never differs from a fresh diagnosis', async (state) => {
    const { snapshot, answers } = await examineObjects(objectsOf(state));
    const answered = ({ key }) => answers.get(key);
    const memory = new Memory();
    function expectFresh(next, told = answered) {
      const summary = ({ findings, installations, needs }) =>
        JSON.stringify([findings, installations.map(({ progress }) => progress), needs]);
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

  test('drops the findings of a namespace once it is known to be on its way out', async () => {
    const { snapshot } = await examineObjects(objectsOf('no-operator-group'));
    const ending = {
      kind: 'Namespace',
      metadata: { name: 'kestrel-system', deletionTimestamp: '2020-01-01T00:00:00Z' },
    };
    const memory = new Memory();
    const codes = (told) => diagnose(snapshot, SCOPE, told, memory).findings.map(({ code }) => code);
    expect(codes(() => undefined)).toContain('no-operator-group');
    const answer = { objects: [ending] };
    expect(codes(({ query }) => (query?.kind.kind === ending.kind ? answer : undefined))).not.toContain(
      'no-operator-group',
    );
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
