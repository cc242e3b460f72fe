import { describe, expect, test } from 'vitest';
import { hasShared } from '../../../tests/support/shared.ts';
import { objectsOf, snapshotOf } from '../../../tests/support/states.ts';
import { InstallPlans } from '../kinds.ts';
import { approvalObjection, isWaiting } from './plans.ts';

describe.skipIf(!hasShared)('which waiting plans may be approved', () => {
  test.each([
    ['dependency-awaiting-approval', [undefined]],
    ['upgrade-awaiting-approval', [undefined]],
    ['manual-approval-spreads', [expect.stringContaining('superseded'), undefined]],
    ['cancelled-install-leaves-plan', [expect.stringContaining('zinnia.v1.0.0, which no Subscription')]],
    ['stale-plans-after-uninstall', [expect.stringContaining('superseded')]],
  ])('%s', (state, objections) => {
    const snapshot = snapshotOf(objectsOf(state));
    expect(
      snapshot
        .list(InstallPlans)
        .filter(isWaiting)
        .map((plan) => approvalObjection(snapshot, plan)),
    ).toEqual(objections);
  });
});
