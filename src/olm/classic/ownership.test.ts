import { describe, expect, test } from 'vitest';
import { packageOf } from '../../../tests/support/fixtures.ts';
import { hasShared } from '../../../tests/support/shared.ts';
import { objectsOf, snapshotOf } from '../../../tests/support/states.ts';
import { brief } from '../brief.ts';
import { Csvs } from '../kinds.ts';
import { dependsOn, ownershipIn } from './ownership.ts';
import { upgradePath } from './upgradePath.ts';

const marks = (objects, namespace) =>
  ownershipIn(snapshotOf(objects.map(brief)), namespace).map((plan) =>
    ['current', 'superseded', 'stale'].filter((mark) => plan[mark]).join(),
  );

describe.skipIf(!hasShared)('on states recorded from real OLM', () => {
  test.each([
    ['three-operators-shared-plans', 'birchen', ['current', '', '']],
    ['upgraded', 'jigsaw', ['current', '']],
    ['dependency-installed', 'anvilite', ['current']],
    ['manual-approval-spreads', 'kilnfire', ['current', 'superseded', '']],
    ['cancelled-install-leaves-plan', 'yarrow', ['current,stale', '']],
    ['stale-plans-after-uninstall', 'basalt', ['current,stale', 'superseded,stale', '']],
    ['reinstall-meets-stale-plan', 'basalt', ['current,stale', 'superseded,stale', '']],
  ])('marks the plans of %s', (state, name, expected) =>
    expect(marks(objectsOf(state), `${name}-system`)).toEqual(expected),
  );

  test('an owner counts by UID, not by name', () => {
    const objects = objectsOf('healthy');
    objects.find(({ kind }) => kind === 'Subscription').metadata.uid = 'new';
    expect(ownershipIn(snapshotOf(objects), 'amberly-system')).toMatchObject([
      {
        stale: true,
        owners: [{ name: 'amberly', exists: false }],
        installsFor: ['amberly'],
        pointedAtBy: ['amberly'],
      },
    ]);
  });

  test('tells which depends on which', () => {
    const [anvilite, bellows] = snapshotOf(objectsOf('dependency-installed').map(brief)).list(
      Csvs,
      'anvilite-system',
    );
    expect([dependsOn(anvilite, bellows), dependsOn(bellows, anvilite)]).toEqual([true, false]);
  });
});

test.each([
  ['2.2.0', 'at-head', []],
  ['2.0.0', 'listed', ['2.1.0', '2.2.0']],
  ['1.5.0', 'skip', ['2.2.0']],
  ['1.0.0', 'unknown', ['2.0.0', '2.1.0', '2.2.0']],
  ['3.0.0', 'none', []],
])('the upgrade path from %s is %s', async (version, kind, ahead) => {
  const { channels } = await packageOf({
    name: 'a',
    channels: { stable: ['2.0.0', '2.1.0', '2.2.0'] },
    annotations: { 'olm.skipRange': '>=1.5.0 <2.0.0' },
  });
  expect(upgradePath(channels[0], `a.v${version}`, version)).toMatchObject({
    kind,
    ahead: ahead.map((each) => ({ version: each })),
  });
});
