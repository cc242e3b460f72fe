import { describe, expect, test } from 'vitest';
import { hasShared } from '../../../tests/support/shared.ts';
import { EXPECTED, objectsOf, snapshotOf } from '../../../tests/support/states.ts';
import { healthOf } from '../../model/health.ts';
import { brief } from '../brief.ts';
import { checkOperator } from './installation.ts';
import { operatorsIn } from './operators.ts';

function statuses(objects, facts) {
  const snapshot = snapshotOf(objects, facts);
  const summary = ({ state, message }) => `${state}: ${message}`;
  return Object.fromEntries(
    operatorsIn(snapshot).map((operator) => [
      `${operator.namespace}/${operator.name}`,
      summary(healthOf(checkOperator(operator, snapshot))),
    ]),
  );
}

const ofKind = (objects, kind) =>
  objects.find((found) => found.kind === kind && found.metadata.name.startsWith('amberly'));

// Why OLM does not resolve it is for the doctor to say.
const UNRESOLVED = /^progressing: Waiting for OLM to resolve/;

// Model-labelled: every operator of a recorded state that is not ready, and what its status must say.
const NOT_READY = {
  'absent-api': [/^failed: InstallPlan .* ServiceMonitor/],
  'bundle-image-unpullable': [/^failed: Bundle image pull failed/],
  'catalog-missing': [/^failed: .*olm\/community-operators missing/],
  'crd-deleted': [/^failed: CRD nettles.nettle.example.com does not exist/],
  'csv-deleted-alone': [/^failed: CSV pumice.v1.0.0 does not exist/],
  'dependency-awaiting-approval': [/^approval: .*bellows.v1.0.0 and anvilite.v1.0.0/],
  'dependency-unavailable': [UNRESOLVED],
  'duplicate-subscription': [UNRESOLVED],
  'existing-cluster-role-before': [/^approval/],
  'image-pull-failure': [/^failed: Image registry.example.com\/hatchet\/operator/],
  'immutable-selector': [/^failed: .*field is immutable/],
  'immutable-selector-before': [/^approval: The upgrade to mortise.v1.1.0/],
  'install-in-progress': [/^progressing: OLM is unpacking/],
  'install-plan-deleted': [/^approval/],
  'kubernetes-too-old': [/^failed: .*minKubeVersion \(1.99/],
  'manual-approval-spreads': [
    /^approval: .*kilnfire.v1.1.0/,
    /^approval: .*marlin.v1.0.0 and kilnfire.v1.1.0/,
  ],
  'no-operator-group': [/^failed: kestrel-system has no OperatorGroup/],
  'olm-lacks-its-cluster-role': [/^warning: .*olm-operator/],
  'operator-not-upgradeable': [/^warning: .*data migration/],
  'orphaned-csv': [UNRESOLVED],
  'overlapping-groups': [/^failed: .*intersecting operatorgroups/],
  'pod-crash-loop': [/^failed: .*LICENSE_SERVER/],
  'pod-forbidden': [/^failed: .*nodes is forbidden/],
  'pod-out-of-memory': [/^failed: .*out of memory/],
  'reinstall-meets-stale-plan': [/^failed: CSV cypress.v1.0.0 does not exist/],
  'schema-too-strict-before': [/^approval/],
  'scoped-installer-lacks-rights': [/^warning: .*cannot create resource "clusterserviceversions"/],
  'service-account-deleted': [/^failed: .*ServiceAccount opaline-operator/],
  'shared-crd-downgrade': [/^approval: The upgrade to trowel.v1.1.0/],
  'shared-crd-downgrade-before': [/^approval/],
  'stored-version-removed': [/^failed: .*removes version v1alpha1/],
  'succeeded-but-restarting': [/^failed: .*restarts: 14.*no matches for kind/],
  'two-operator-groups': [/^failed: .*larchen-second/],
  'unrelated-catalog-down': [UNRESOLVED],
  'unsupported-install-mode': [/^failed: .*InstallModeType not supported/],
  'upgrade-awaiting-approval': [/^approval: The upgrade to jigsaw.v1.1.0/],
  'upgrade-widens-permissions': [/^approval/],
  'wrong-channel-blocks-neighbour': [UNRESOLVED],
  'wrong-package-name': [UNRESOLVED],
};

describe.skipIf(!hasShared)('on states recorded from real OLM', () => {
  test.each(Object.keys(EXPECTED))('%s', (state) => {
    const found = statuses(objectsOf(state));
    expect(found['lantern-system/lantern']).toMatch(/^ready/);
    expect(Object.values(found).filter((status) => !status.startsWith('ready'))).toEqual(
      (NOT_READY[state] ?? []).map((pattern) => expect.stringMatching(pattern)),
    );
    expect(statuses(objectsOf(state).map(brief))).toEqual(found);
  });

  test('copied CSVs are not installs', () => {
    expect(Object.keys(statuses(objectsOf('healthy-multi-namespace')))).toEqual([
      'lantern-system/lantern',
      'verbena-system/verbena',
    ]);
  });

  test.each([
    [
      'a CRD that is not established',
      /^failed: The cluster does not serve/,
      (all) => (ofKind(all, 'CustomResourceDefinition').status.conditions = []),
    ],
    [
      'a CRD without the version',
      /^failed: .*in version v1/,
      (all) => (ofKind(all, 'CustomResourceDefinition').spec.versions[0].served = false),
    ],
    [
      'a Deployment scaled to zero',
      /^warning: .*scaled to zero/,
      (all) => (ofKind(all, 'Deployment').spec.replicas = 0),
    ],
    [
      'a missing Deployment',
      /^failed: Deployment amberly-operator does not exist/,
      (all) => (ofKind(all, 'Deployment').metadata.name = 'other'),
    ],
    ['a pod that is not ready', /^progressing: Pod /, (all) => (ofKind(all, 'Pod').status.conditions = [])],
    [
      'the pod of another Deployment',
      /^progressing: .*has no pod/,
      (all) => (ofKind(all, 'Pod').metadata.ownerReferences[0].name = 'amberly-operator-two-abc'),
    ],
  ])('a CSV that says Succeeded is not ready with %s', (_what, status, damage) => {
    const objects = objectsOf('healthy');
    damage(objects);
    expect(statuses(objects)['amberly-system/amberly']).toMatch(status);
  });

  test.each(['Pod', 'Deployment', 'CustomResourceDefinition', 'ClusterServiceVersion'])(
    'an unreadable %s is neither ready nor missing',
    (kind) => {
      const objects = objectsOf('healthy').filter((found) => found.kind !== kind);
      expect(statuses(objects)['amberly-system/amberly']).toMatch(/^unknown: .*could not be read/);
    },
  );

  test('discovery vouches for CRDs that the user may not read', () => {
    const objects = objectsOf('healthy').filter(({ kind }) => kind !== 'CustomResourceDefinition');
    expect(statuses(objects, { servedApis: new Set(['amberlys.amberly.example.com/v1']) })).toMatchObject({
      'amberly-system/amberly': expect.stringMatching(/^ready/),
      'lantern-system/lantern': expect.stringMatching(/^failed: The cluster does not serve/),
    });
  });
});
