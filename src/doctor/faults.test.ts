import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { object } from '../../tests/support/fixtures.ts';
import { hasShared, sharedPath } from '../../tests/support/shared.ts';
import { examineObjects, objectsOf } from '../../tests/support/states.ts';
import { ConfigMaps, Events } from '../kube/kinds.ts';
import { PackageManifests } from '../olm/kinds.ts';
import { contentsOf } from '../saved/read.ts';

const read = (name) => readFileSync(sharedPath('faults/doctor', `${name}.json`), 'utf8');
const fault = (name) => contentsOf(name, read(name)).objects;
const ANSWERS = hasShared ? JSON.parse(read('expected')) : {};

const alarmsOf = async (objects) =>
  (await examineObjects(objects)).findings.filter(({ severity }) => severity !== 'info');
const told = (alarms) =>
  alarms
    .map(
      ({ severity, code, message, remedy, repairs }) =>
        `${severity} ${code}: ${message} ${remedy} [${repairs.length}]`,
    )
    .join('\n');

/** Finds an object by its kind and the start of its name. */
const finder =
  (objects) =>
  (kind, name = '') =>
    objects.find((found) => found.kind === kind && found.metadata.name.startsWith(name));

const later = (time, seconds) => new Date(Date.parse(time) + seconds * 1000).toISOString();

describe.skipIf(!hasShared)('failures from public reports', () => {
  test.each(Object.entries(ANSWERS))(
    '%s has one cause',
    async (name, { mustMention, mustNotMention = [] }) => {
      const alarms = await alarmsOf(fault(name));
      expect(alarms.map(({ code }) => code)).toEqual([expect.not.stringMatching('unrecognised')]);
      for (const word of mustMention) expect(told(alarms)).toContain(word);
      for (const word of mustNotMention) expect(told(alarms)).not.toContain(word);
    },
  );

  test.each(['plan-too-large', 'unpack-size-limit', 'unpack-job-recreated', 'shared-service-account'])(
    '%s has no repair, as none could work',
    async (name) => expect(await alarmsOf(fault(name))).toMatchObject([{ repairs: [] }]),
  );

  // Model-labelled: [what, the input that it changes, all that is said, the change].
  test.each([
    [
      'a loop of unknown cause',
      'duplicate-deployment-flap',
      /^error install-loops.*twinleaf-operator has been rewritten 536 times.*$/,
      (of) => of('ClusterServiceVersion').spec.install.spec.deployments.pop(),
    ],
    [
      'a loop while the pod starts',
      'olm-may-not-list-webhooks',
      /^$/,
      (of) => {
        const lastTransitionTime = of('ClusterServiceVersion').status.lastTransitionTime;
        of('Pod').status.conditions = [{ type: 'Ready', status: 'False', lastTransitionTime }];
      },
    ],
    [
      'a Secret that came, and an image that is being pulled',
      'missing-secret-early',
      /^$/,
      (of, objects) => {
        const { conditions } = of('ClusterServiceVersion').status;
        conditions.splice(4, conditions.length);
        const involvedObject = { kind: 'Pod', name: of('Pod').metadata.name };
        objects.push(
          object(Events, 'mullion', 'pull', { type: 'Normal', reason: 'Pulling', involvedObject }),
        );
      },
    ],
    [
      "OLM's timeout without any event",
      'missing-secret-early',
      /^error pod-cannot-start.*OLM has timed out.*$/,
      (_of, objects) =>
        objects.filter(({ kind }) => kind === 'Event').forEach((event) => (event.type = 'Normal')),
    ],
    [
      'a crash of its own beside a failing probe',
      'catalog-startup-probe',
      /^error catalog-unreachable.*keeps crashing.*bad cache.*Rebuild the catalog.*$/,
      (of) =>
        Object.assign(of('Pod', 'demo').status.containerStatuses[0].lastState.terminated, {
          message: 'panic: bad cache',
        }),
    ],
    [
      'a catalog out of memory',
      'catalog-startup-probe',
      /^error catalog-unreachable.*out of memory.*memoryTarget.*$/,
      (of) => (of('Pod', 'demo').status.containerStatuses[0].lastState.terminated.reason = 'OOMKilled'),
    ],
    [
      'a NetworkPolicy that admits the port',
      'catalog-network-policy',
      /^error catalog-unreachable(?!.*NetworkPolicy).*$/,
      (of) => (of('NetworkPolicy', 'default').spec.ingress = [{ ports: [{ port: 50051 }] }]),
    ],
    [
      'an unpack pod that pod security refuses',
      'unpack-quota',
      /^error bundle-unpack-failed.*namespace's pod security.*$/,
      (_of, objects) =>
        objects
          .filter(({ reason }) => reason === 'FailedCreate')
          .forEach((event) => (event.message = 'pods "x" is forbidden: violates PodSecurity "restricted"')),
    ],
    [
      'a lock that is a ConfigMap',
      'leader-lock-deadlock',
      /^error pod-cannot-start.*ConfigMap.*for-life.*$/,
      (of, objects) => {
        const ownerReferences = [{ kind: 'Pod', name: of('Lease').spec.holderIdentity.split('_')[0] }];
        of('Lease').spec = {};
        objects.push(object(ConfigMaps, 'latchkey', 'for-life', { metadata: { ownerReferences } }));
      },
    ],
    [
      'a webhook whose Deployment is scaled to zero',
      'stale-webhook-old-ca',
      /^error dead-webhook.*678cb.*scaled to zero.*\nwarning scaled-to-zero.*$/,
      (of, objects) => {
        objects.splice(objects.indexOf(of('ValidatingWebhookConfiguration', 'vnewel.example.com-7')), 1);
        of('Deployment').spec.replicas = 0;
      },
    ],
    [
      "an upgrade's plan that never got a status",
      'gate-service-immutable',
      /^error stale-install-plan.*install-qscc2.*$/,
      (of) => {
        const plan = of('InstallPlan', 'install-qscc2');
        plan.metadata.creationTimestamp = later(plan.metadata.creationTimestamp, -600);
        delete plan.status;
      },
    ],
    [
      'a restored plan, whose CSV is there and has trouble of its own',
      'missing-secret-early',
      /^error pod-cannot-start.*$/,
      (of) => delete of('InstallPlan').status,
    ],
    [
      'a plan whose status is about to be written',
      'plan-without-status',
      /^$/,
      (of) =>
        (of('InstallPlan').metadata.creationTimestamp =
          of('CatalogSource').status.connectionState.lastConnect),
    ],
  ])('%s', async (_what, name, words, change) => {
    const objects = fault(name);
    change(finder(objects), objects);
    expect(told(await alarmsOf(objects))).toMatch(words);
  });
});

describe.skipIf(!hasShared)('a plan that still retries', () => {
  function retrying(error) {
    const objects = objectsOf('absent-api');
    const plan = objects.find(({ kind, status }) => kind === 'InstallPlan' && status.phase === 'Failed');
    const message = `retrying execution due to error: ${error ?? plan.status.conditions[0].message}`;
    plan.status = { ...plan.status, phase: 'Installing', conditions: [], message };
    const inItsNamespace = objects.filter(({ metadata }) => metadata.namespace === plan.metadata.namespace);
    return { objects, plan, subscription: finder(inItsNamespace)('Subscription') };
  }

  test('is the cause, and no reinstall is offered', async () =>
    expect(told(await alarmsOf(retrying().objects))).toMatch(/^error api-missing.*\[0\]$/));

  test('is the cause also once the Subscription points at the next plan', async () => {
    const { objects, plan, subscription } = retrying();
    objects.push({
      ...plan,
      metadata: { ...plan.metadata, name: 'install-next', uid: 'next' },
      spec: { approved: false, clusterServiceVersionNames: ['next.v2.0.0'], generation: 9 },
      status: { phase: 'RequiresApproval' },
    });
    subscription.status.installedCSV = subscription.status.currentCSV;
    subscription.status.currentCSV = 'next.v2.0.0';
    subscription.status.installPlanRef.name = 'install-next';
    expect(told(await alarmsOf(objects))).toMatch(/^error api-missing.*\[0\]$/);
  });

  test('is an error in its own words once it has outlasted the time that OLM gives it', async () => {
    const { objects, plan } = retrying('services "x" is forbidden: exceeded quota: few');
    plan.status.startTime = later(plan.metadata.creationTimestamp, -600);
    expect(told(await alarmsOf(objects))).toMatch(/^error plan-failed.*exceeded quota: few.*\[0\]$/);
  });
});

describe.skipIf(!hasShared)('silence is not health', () => {
  const hasFailed = ({ kind, status }) =>
    kind === 'Subscription' &&
    status?.conditions?.some(({ type, status: state }) => type.endsWith('Failed') && state === 'True');

  test.each([
    'absent-api',
    'dependency-unavailable',
    'stored-version-removed',
    'wrong-channel-blocks-neighbour',
    'wrong-package-name',
  ])('a failed Subscription of %s is an error on its own', async (state) => {
    const failed = objectsOf(state).filter(hasFailed);
    expect(failed).not.toEqual([]);
    for (const subscription of failed) expect(told(await alarmsOf([subscription]))).toMatch(/^error/);
  });

  test('an out-of-date ResolutionFailed matters once the channel has more', async () => {
    const objects = objectsOf('healthy').filter(({ kind }) => kind !== PackageManifests.kind);
    const of = finder(objects);
    const { spec, status } = of('Subscription', 'amberly');
    const message =
      'constraints not satisfiable: clusterserviceversion amberly.v0.9.0 exists and is not referenced by a subscription';
    status.conditions = [{ type: 'ResolutionFailed', status: 'True', message }];
    status.lastUpdated = later(status.lastUpdated, 3600);
    const withChannel = (...names) => [
      ...objects,
      object(PackageManifests, spec.sourceNamespace, 'amberly', {
        status: {
          packageName: 'amberly',
          catalogSource: spec.source,
          catalogSourceNamespace: spec.sourceNamespace,
          channels: [{ name: spec.channel, currentCSV: names[0], entries: names.map((name) => ({ name })) }],
        },
      }),
    ];
    expect(told(await alarmsOf(withChannel('amberly.v1.0.0')))).toBe('');
    expect(told(await alarmsOf(withChannel('amberly.v1.1.0', 'amberly.v1.0.0')))).toMatch(
      /^warning.*amberly.v1.1.0, but OLM makes no plan.*$/,
    );
  });

  const circle = (of, now, phases) => {
    const conditions = Array.from({ length: 20 }, (_, index) => ({
      ...phases[index % phases.length],
      lastTransitionTime: later(now, index - 20),
    }));
    of('ClusterServiceVersion').status = { ...conditions.at(-1), conditions };
  };
  const DAMAGE = [
    (of, word) =>
      Object.assign(of('ClusterServiceVersion').status, { phase: 'Failed', reason: word, message: word }),
    (of, word) => Object.assign(of('ClusterServiceVersion').status, { phase: word, reason: word }),
    (of, word, now) =>
      circle(
        of,
        now,
        ['InstallReady', 'Installing'].map((phase) => ({ phase, reason: word })),
      ),
    (of, word, now) =>
      circle(
        of,
        now,
        ['Failed', 'Pending', 'Installing', 'Succeeded'].map((phase) => ({ phase, reason: word })),
      ),
    (of, word) => Object.assign(of('InstallPlan').status, { phase: 'Failed', message: word }),
    (of, word) =>
      (of('Subscription').status.conditions = [{ type: 'ResolutionFailed', status: 'True', message: word }]),
    (of, word) =>
      (of('Deployment').status.conditions = [{ type: 'Progressing', status: 'False', reason: word }]),
    (of, word) => (of('Pod').status.containerStatuses[0].state = { waiting: { reason: word } }),
    (of, word) => (of('Pod').status.conditions = [{ type: 'Ready', status: 'False', reason: word }]),
    (of) => (of('Deployment').metadata.name = 'renamed'),
    (of, word) => {
      const { metadata, status } = of('Deployment');
      of('Pod').status.phase = 'Failed';
      status.conditions = [
        { type: 'Available', status: 'False', reason: word, lastTransitionTime: metadata.creationTimestamp },
      ];
    },
  ];

  test.each(DAMAGE.map((damage, index) => [index, damage]))(
    'damage %i, in words that no cause knows, is a finding on that operator alone',
    async (_index, damage) => {
      const words = fc.stringMatching(/^Zq[a-z]{4,12}$/);
      const breaks = fc.asyncProperty(fc.constantFrom('amberly', 'lantern'), words, async (name, word) => {
        const objects = objectsOf('healthy');
        const of = finder(objects.filter(({ metadata }) => metadata.namespace === `${name}-system`));
        const { status } = of('Subscription');
        status.lastUpdated = later(status.lastUpdated, 3600);
        damage(of, word, status.lastUpdated);
        const affected = (await alarmsOf(objects)).flatMap(({ affects }) =>
          affects.map((found) => found.name),
        );
        expect(new Set(affected)).toEqual(new Set([name]));
      });
      await fc.assert(breaks, { numRuns: 4 });
    },
  );
});
