import { describe, expect, test } from 'vitest';
import { recordedClient } from '../../tests/support/recordedClient.ts';
import { hasShared } from '../../tests/support/shared.ts';
import { EXPECTED, objectsOf, snapshotOf } from '../../tests/support/states.ts';
import { liveLookup } from '../kube/lookup.ts';
import { currentPlan } from '../olm/classic/plans.ts';
import { loadReview } from './load.ts';

/** Reviews the newest plan of the scenario's own namespace. */
function review(objects, { asker, forbidden } = {}) {
  const plans = objects.filter(
    ({ kind, metadata }) => kind === 'InstallPlan' && metadata.namespace !== 'lantern-system',
  );
  const { namespace } = (plans.find(({ spec }) => !spec.approved) ?? plans[0]).metadata;
  return loadReview(
    liveLookup(recordedClient(objects, forbidden)),
    currentPlan(snapshotOf(objects), namespace),
    {
      asker,
    },
  );
}

const stops = ({ concerns }) => concerns.filter(({ level }) => level === 'stop');
const named = (objects, kind, name) =>
  objects.find((found) => found.kind === kind && found.metadata.name === name);

describe.skipIf(!hasShared)('on plans recorded from real OLM', () => {
  const harmful = [
    ...Object.keys(EXPECTED).filter((state) => state.endsWith('-before')),
    'absent-api',
    'kubernetes-too-old',
  ];

  test.each(harmful)('stops %s', async (state) => {
    const found = stops(await review(objectsOf(state)));
    expect([...new Set(found.map(({ code }) => code))]).toEqual([EXPECTED[state].code]);
    for (const word of EXPECTED[state].mentions) expect(JSON.stringify(found)).toContain(word);
  });

  test.each([
    'dependency-awaiting-approval',
    'upgrade-awaiting-approval',
    'install-plan-deleted',
    'manual-approval-spreads',
    'upgrade-widens-permissions',
    'existing-cluster-role',
    'shared-crd-downgrade',
    'healthy',
  ])('passes %s', async (state) => expect(stops(await review(objectsOf(state)))).toEqual([]));

  test('stops the removal of a stored version', async () => {
    // Recorded after approval, so the new CSV is taken away again.
    const objects = objectsOf('stored-version-removed').filter(
      ({ metadata }) => metadata.name !== 'nailgun.v1.1.0',
    );
    named(objects, 'Subscription', 'nailgun').status.installedCSV = 'nailgun.v1.0.0';
    named(objects, 'CustomResourceDefinition', 'nailguns.nailgun.example.com').metadata.annotations = {};
    expect(stops(await review(objects))).toMatchObject([
      { code: 'stored-version-removed', message: expect.stringContaining('v1alpha1') },
    ]);
  });

  test('names who would lose what', async () => {
    expect(
      stops(await review(objectsOf('existing-cluster-role-before'))).map(({ message }) => message),
    ).toEqual([
      expect.stringContaining(
        'Group auditors could no longer get and list pods and namespaces across the cluster',
      ),
      expect.stringContaining('Group auditors would lose ClusterRole spokeshave-reader'),
    ]);
    expect(stops(await review(objectsOf('shared-crd-downgrade-before')))[0].message).toMatch(
      /spec.backupBucket.*trowel-system\/trowel.v1.1.0.*trowel-system\/production/,
    );
  });

  test('shows only the permissions that an upgrade adds, and calls out the escalation', async () => {
    const { operators, concerns } = await review(objectsOf('upgrade-widens-permissions'));
    expect(operators[0].permissions).toEqual({
      added: [
        { text: 'read secrets across the cluster', escalation: 'can read Secrets' },
        {
          text: expect.stringMatching(/^bind and escalate clusterroles/),
          escalation: 'can grant rights that it does not hold',
        },
      ],
      removed: [],
    });
    expect(concerns).toMatchObject([{ code: 'wider-permissions', level: 'note' }]);
  });

  test('RBAC that may not be listed leaves the verdict unknown, and stops nothing', async () => {
    const objects = objectsOf('upgrade-awaiting-approval');
    expect((await review(objects)).operators[0].verdict.clusterAdmin).toBe(false);
    const blind = await review(objects, { forbidden: /(roles|rolebindings|operatorgroups)$/ });
    expect(blind.operators[0].verdict.clusterAdmin).toBeNull();
    expect(stops(blind)).toEqual([]);
  });

  test('says why each operator is in the plan', async () => {
    const reasons = ({ operators }) => operators.map(({ csvName, reason }) => `${csvName} ${reason}`).sort();
    expect(reasons(await review(objectsOf('dependency-awaiting-approval')))).toEqual([
      'anvilite.v1.0.0 asked',
      'bellows.v1.0.0 dependency',
    ]);
    const shared = await review(objectsOf('manual-approval-spreads'), { asker: 'marlin' });
    expect(reasons(shared)).toEqual(['kilnfire.v1.1.0 neighbour', 'marlin.v1.0.0 asked']);
    expect(stops(shared)).toMatchObject([{ code: 'neighbour-change' }]);
  });

  test('an object that only differs in order is not overwritten', async () => {
    const objects = objectsOf('existing-cluster-role');
    const { rules } = named(objects, 'ClusterRole', 'spokeshave-reader');
    rules.push({ ...rules[0] });
    expect(stops(await review(objects))).toEqual([]);
  });

  test.each([
    [
      'existing-cluster-role-before',
      /configmaps/,
      'the bundle of spokeshave.v1.0.0 (you may not read its ConfigMap)',
    ],
    ['existing-cluster-role-before', /clusterrole/, 'whether any ClusterRole would be overwritten'],
    ['schema-too-strict-before', /oilstones$/, 'the objects of oilstones'],
  ])('in %s, asks when it may not read %s', async (state, forbidden, words) => {
    expect(stops(await review(objectsOf(state), { forbidden }))).toEqual([
      { code: 'unchecked', level: 'stop', message: expect.stringContaining(words) },
    ]);
  });
});
