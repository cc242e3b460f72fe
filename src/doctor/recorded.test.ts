import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { hasShared } from '../../tests/support/shared.ts';
import { examineObjects, EXPECTED, objectsOf } from '../../tests/support/states.ts';

/** The rules of the states' README. */
function expectRight(findings, expected) {
  const alarms = findings.filter(({ severity }) => severity !== 'info');
  const errors = alarms.filter(({ severity }) => severity === 'error');
  expect(alarms.filter(({ subject }) => JSON.stringify(subject).includes('lantern'))).toEqual([]);
  if (!expected) return expect(alarms).toEqual([]);
  expect(errors.map(({ code }) => code)).toEqual(expected.severity === 'error' ? [expected.code] : []);
  const found = findings.find(({ code }) => code === expected.code);
  expect(found, JSON.stringify(findings.map(({ code }) => code))).toMatchObject({
    severity: expected.severity,
  });
  const { subject, message, remedy, evidence, affects } = found;
  for (const word of expected.mentions)
    expect(JSON.stringify({ subject, message, remedy, evidence, affects })).toContain(word);
  expect(evidence).not.toEqual([]);
  expect(message + remedy).not.toMatch(/undefined|\{\{|constraints not satisfiable/);
}

const summary = ({ findings }) =>
  findings.map(({ code, severity, subject, affects }) => ({ code, severity, subject, affects }));

describe.skipIf(!hasShared).each(Object.entries(EXPECTED))('%s', (state, expected) => {
  test('is diagnosed rightly', async () =>
    expectRight((await examineObjects(objectsOf(state))).findings, expected));

  test('gives each operator the health that its finding calls for', async () => {
    const { findings, installations } = await examineObjects(objectsOf(state));
    const cause = findings.find(({ code, severity }) => code === expected?.code && severity === 'error');
    for (const { namespace, name, health } of installations) {
      if (!cause?.affects.some((other) => other.namespace === namespace && other.name === name)) {
        expect(health, name).toMatchObject({ state: expect.not.stringMatching('failed'), definite: false });
        continue;
      }
      expect(health.message).toContain(cause.message);
      expect(health.state).toMatch(health.running ? /failed|warning/ : /failed/);
    }
  });

  test('gives the same findings in any order', async () => {
    const objects = objectsOf(state);
    const [shuffled] = await fc.sample(fc.shuffledSubarray(objects, { minLength: objects.length }), 1);
    expect(summary(await examineObjects(shuffled))).toEqual(summary(await examineObjects(objects)));
  });

  test('gives the same codes with other namespaces and catalogs', async () => {
    const renamed = JSON.stringify(objectsOf(state))
      .replace(/\bolm\b(?=["/:\\])(?<![\w.-]olm)/g, 'openshift-marketplace')
      .replaceAll('-system', '-prod')
      .replace(/\bdemo\b/g, 'shelf');
    const codes = ({ findings }) => findings.map(({ code, severity }) => [code, severity]);
    expect(codes(await examineObjects(JSON.parse(renamed)))).toEqual(
      codes(await examineObjects(objectsOf(state))),
    );
  });

  test('raises no new error for a kind that was not read', async () => {
    const objects = objectsOf(state);
    for (const kind of new Set(objects.map((object) => object.kind))) {
      const { findings } = await examineObjects(objects.filter((object) => object.kind !== kind));
      const errors = findings.filter(({ severity, code }) => severity === 'error' && code !== expected?.code);
      expect
        .soft(
          errors.map(({ code, message }) => `${code}: ${message}`),
          kind,
        )
        .toEqual([]);
    }
  });
});
