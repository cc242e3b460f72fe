import { describe, expect, test } from 'vitest';
import { object } from '../../tests/support/fixtures.ts';
import { hasShared } from '../../tests/support/shared.ts';
import { examineObjects, objectsOf } from '../../tests/support/states.ts';
import {
  ApiServices,
  ClusterRoleBindings,
  ConfigMaps,
  Jobs,
  Namespaces,
  Nodes,
  Pods,
  WEBHOOK_KINDS,
} from '../kube/kinds.ts';
import { HELD_CSV } from '../olm/gate.ts';
import { INTENT_LABEL, intentName } from '../olm/intents.ts';
import { CatalogSources, Csvs, InstallPlans, OperatorGroups, Subscriptions } from '../olm/kinds.ts';
import { ClusterVersions } from '../olm/openshift/settings.ts';
import { imageReport } from './imageReport.ts';

const NAMESPACE = 'amberly-system';
const [LONG_AGO, NOW] = ['2020-01-01T00:00:00Z', '2030-01-01T00:00:00Z'];
const condition = (type, message, more = {}) => ({ type, status: 'True', message, ...more });

/** The recorded healthy state, and ways to damage it as OLM's source and public reports describe. */
function cluster(state = 'healthy') {
  const objects = objectsOf(state);
  const of = (kind, name = '') =>
    objects.find(
      ({ kind: found, metadata }) =>
        found === kind && metadata.name.startsWith(name) && (name || metadata.namespace === NAMESPACE),
    );
  const add = (kind, namespace, name, rest) => objects[objects.push(object(kind, namespace, name, rest)) - 1];
  const drop = (found) => objects.splice(objects.indexOf(found), 1);
  const subscribe = (name, spec = {}) =>
    add(Subscriptions, NAMESPACE, name, {
      spec: { name, source: 'demo', sourceNamespace: 'olm', channel: 'stable', ...spec },
    });
  function failResolution(message) {
    for (const found of objects.filter(
      ({ kind, metadata }) => kind === 'Subscription' && metadata.namespace === NAMESPACE,
    ))
      found.status = { ...found.status, conditions: [condition('ResolutionFailed', message)] };
  }
  function failPlan(message) {
    Object.assign(of('InstallPlan').status, {
      phase: 'Failed',
      conditions: [condition('Installed', message, { status: 'False' })],
    });
    of('ClusterServiceVersion').status = { phase: 'Pending' };
  }
  function pend(requirement) {
    const csv = of('ClusterServiceVersion');
    csv.metadata.creationTimestamp = LONG_AGO;
    csv.status = {
      phase: 'Pending',
      reason: 'RequirementsNotMet',
      requirementStatus: [{ status: 'PresentNotSatisfied', ...requirement }],
    };
  }
  const container = (changes, pod = of('Pod')) => Object.assign(pod.status.containerStatuses[0], changes);
  const crash = (message, pod) =>
    container(
      {
        restartCount: 9,
        state: { waiting: { reason: 'CrashLoopBackOff' } },
        lastState: { terminated: { exitCode: 1, message } },
      },
      pod,
    );
  const logs = {};
  const log = (run, text) => (logs[`${NAMESPACE}/${of('Pod').metadata.name}/manager/${run}`] = text);
  return { objects, logs, of, add, drop, subscribe, failResolution, failPlan, pend, container, crash, log };
}

const unsatisfiable = (...clauses) => `constraints not satisfiable: ${clauses.join(', ')}`;
const DENIED = `nodes is forbidden: User "system:serviceaccount:${NAMESPACE}:amberly-operator" cannot list resource "nodes" in API group "" at the cluster scope`;
const EXISTING = `@existing/${NAMESPACE}//amberly.v1.0.0`;
const service = { namespace: NAMESPACE, name: 'gone' };

// Model-labelled: [what, the only alarm, words in it, the damage].
const ALARMS = [
  [
    'a startingCSV that the channel lacks',
    'error version-not-found',
    /no version x.v9.0.0.*amberly/,
    (c) => {
      c.subscribe('x', { startingCSV: 'x.v9.0.0' });
      c.failResolution(
        unsatisfiable(
          'no operators found with name x.v9.0.0 in channel stable of package x in the catalog referenced by subscription x',
          'subscription x exists',
        ),
      );
    },
  ],
  [
    'a second provider',
    'error api-conflict',
    /"name":"x".*amberly.v1.0.0 and x.v1.0.0 provide the same API, Amberly/,
    (c) => {
      c.subscribe('x');
      c.failResolution(
        unsatisfiable(
          `${EXISTING} and demo/olm/stable/x.v1.0.0 provide Amberly (amberly.example.com/v1)`,
          `subscription amberly requires ${EXISTING}`,
          'subscription x requires demo/olm/stable/x.v1.0.0',
        ),
      );
    },
  ],
  [
    'a dependency in another version',
    'error dependency-unavailable',
    /package amberly in a version >=2.0.0.*conflicts with amberly.v1.0.0/,
    (c) => {
      c.subscribe('x');
      c.failResolution(
        unsatisfiable(
          'bundle x.v1.0.0 requires an operator with package: amberly and with version in range: >=2.0.0',
          `${EXISTING} and demo/olm/next/amberly.v2.0.0 originate from package amberly`,
          'subscription x exists',
        ),
      );
    },
  ],
  [
    'a withdrawn bundle',
    'error bundle-withdrawn',
    /x.v1.0.0/,
    (c) => {
      c.subscribe('x');
      c.failResolution(
        unsatisfiable(
          'bundle demo/olm/stable/x.v1.0.0 is deprecated',
          'subscription x requires demo/olm/stable/x.v1.0.0',
        ),
      );
    },
  ],
  [
    'a channel with two heads',
    'error channel-broken',
    /channel stable of amberly/,
    (c) =>
      c.failResolution(
        'a unique replacement chain within a channel is required to determine the relative order between channel entries, but 2 replacement chains were found in channel "stable" of package "amberly": a...b, c...d',
      ),
  ],
  [
    'an unknown resolver error',
    'error unrecognised',
    /the moon is full/,
    (c) => c.failResolution('the moon is full'),
  ],
  [
    "older OLM's words for a dead catalog",
    'error catalog-unreachable',
    /olm\/other does not answer/,
    (c) => {
      c.subscribe('x');
      c.failResolution('failed to populate resolver cache from source other/olm: rpc error');
    },
  ],
  [
    'a catalog whose image cannot be pulled',
    'error catalog-unreachable',
    /index:v1 cannot be pulled.*pull secret/,
    (c) => {
      c.add(CatalogSources, 'olm', 'private', {
        spec: { image: 'example.com/index:v1' },
        status: { connectionState: { lastObservedState: 'TRANSIENT_FAILURE' } },
      });
      const containerStatuses = [
        {
          name: 'registry',
          image: 'example.com/index:v1',
          state: { waiting: { reason: 'ErrImagePull', message: 'unauthorized' } },
        },
      ];
      c.add(Pods, 'olm', 'private-abc', {
        metadata: { labels: { 'olm.catalogSource': 'private' } },
        spec: { containers: [] },
        status: { containerStatuses },
      });
    },
  ],
  [
    "a catalog in someone else's namespace",
    'error catalog-missing',
    /cannot see/,
    (c) => {
      c.add(CatalogSources, 'team', 'own', {
        spec: {},
        status: { connectionState: { lastObservedState: 'READY' } },
      });
      c.subscribe('x', { source: 'own', sourceNamespace: 'team' }).status = {
        conditions: [condition('CatalogSourcesUnhealthy', 'targeted catalogsource team/own missing')],
      };
    },
  ],
  [
    'an unpack Job past its deadline',
    'error bundle-unpack-failed',
    /x\/bundle:v1.*Unpack it again/,
    (c) => {
      c.subscribe('x').status = {
        conditions: [condition('BundleUnpackFailed', 'bundle unpacking failed. Reason: DeadlineExceeded')],
      };
      const spec = {
        template: {
          spec: { containers: [], initContainers: [{ name: 'pull', image: 'example.com/x/bundle:v1' }] },
        },
      };
      c.add(Jobs, 'olm', 'abc', {
        metadata: { labels: { 'operatorframework.io/bundle-unpack-ref': 'abc' } },
        spec,
        status: { conditions: [condition('Failed', 'deadline')] },
      });
    },
  ],
  [
    'an instance that fails the new schema',
    'error schema-too-strict',
    /amberly-system\/production.*storageClass/,
    (c) =>
      c.failPlan(
        `error validating existing CRs against new CRD's schema for "amberlys.amberly.example.com": error validating amberly.example.com/v1, Kind=Amberly "amberly-system/production": updated validation is too restrictive: [].spec.storageClass: Required value`,
      ),
  ],
  [
    'a v1beta1 CRD',
    'error api-missing',
    /CustomResourceDefinition \(apiextensions.k8s.io\/v1beta1\)/,
    (c) =>
      c.failPlan(
        'api-server resource not found installing CustomResourceDefinition a.b: GroupVersionKind apiextensions.k8s.io/v1beta1, Kind=CustomResourceDefinition not found on the cluster.',
      ),
  ],
  [
    'a plan that failed in a new way',
    'error plan-failed',
    /etcd is on fire/,
    (c) => c.failPlan('etcd is on fire'),
  ],
  [
    'a half-run upgrade',
    'error upgrade-stuck',
    /ran only halfway/,
    (c) =>
      c.pend({
        kind: 'ServiceAccount',
        name: 'amberly-operator',
        message: 'Service account is owned by another ClusterServiceVersion',
      }),
  ],
  [
    'a deleted role',
    'error rbac-forbidden',
    /lost rights.*pods/,
    (c) =>
      c.pend({
        kind: 'ServiceAccount',
        name: 'amberly-operator',
        message: 'Policy rule not satisfied for service account',
        dependents: [{ status: 'NotSatisfied', message: 'namespaced rule:{"resources":["pods"]}' }],
      }),
  ],
  [
    'a native API that is absent',
    'error api-missing',
    /Route \(route.openshift.io\/v1\)/,
    (c) =>
      c.pend({
        group: 'route.openshift.io',
        version: 'v1',
        kind: 'Route',
        name: 'v1.route.openshift.io',
        status: 'NotPresent',
        message: 'Native API does not exist',
      }),
  ],
  [
    'a ServiceAccount that OLM has not missed yet',
    'error service-account-missing',
    /amberly-operator/,
    (c) => c.drop(c.of('ServiceAccount', 'amberly-operator')),
  ],
  [
    'a CSV that failed in a new way',
    'error unrecognised',
    /webhook has no name/,
    (c) =>
      (c.of('ClusterServiceVersion').status = {
        phase: 'Failed',
        reason: 'InvalidWebhookDescription',
        message: 'webhook has no name',
      }),
  ],
  [
    'a pointer to a deleted plan',
    'error stale-install-plan',
    /install-gone, which no longer exists/,
    (c) =>
      (c.subscribe('x').status = {
        currentCSV: 'x.v1.0.0',
        installPlanRef: { name: 'install-gone' },
        lastUpdated: LONG_AGO,
      }),
  ],
  [
    'a Subscription that OLM ignores',
    'warning unrecognised',
    /has not resolved/,
    (c) => (c.subscribe('x').metadata.creationTimestamp = LONG_AGO),
  ],
  [
    'a running pod that cannot watch',
    'error rbac-forbidden',
    /may not list nodes/,
    (c) => c.log('current', `${NOW} E0101 reflector.go:1] Failed to watch *v1.Node: ${DENIED}`),
  ],
  [
    'a refusal in the previous log, before a timeout',
    'error rbac-forbidden',
    /may not list nodes/,
    (c) => {
      c.crash('');
      c.log('previous', `${DENIED}\nerror: timed out waiting for cache to be synced`);
    },
  ],
  [
    'a crash after a harmless refusal',
    'error crash-loop',
    /"message":"[^"]*LICENSE must be set/,
    (c) =>
      c.crash(
        `warn: ${DENIED}\npanic: LICENSE must be set\n\ngoroutine 1 [running]:\nmain.main()\n\t/src/errors.go:12 +0x1`,
      ),
  ],
  [
    'a binding to a role that is gone',
    'error rbac-forbidden',
    /ClusterRoleBinding nodes names ClusterRole node-reader, which does not exist/,
    (c) => {
      c.crash(DENIED);
      c.add(ClusterRoleBindings, undefined, 'nodes', {
        roleRef: { kind: 'ClusterRole', name: 'node-reader' },
        subjects: [{ kind: 'ServiceAccount', name: 'amberly-operator', namespace: NAMESPACE }],
      });
    },
  ],
  [
    'a pod with no node',
    'error pod-cannot-start',
    /Insufficient cpu/,
    (c) =>
      (c.of('Pod').status = {
        phase: 'Pending',
        conditions: [condition('PodScheduled', '0/3 nodes: Insufficient cpu', { status: 'False' })],
      }),
  ],
  [
    'pods that a quota refuses',
    'error pod-cannot-start',
    /exceeded quota/,
    (c) => {
      c.drop(c.of('Pod'));
      c.of('Deployment').status.conditions = [
        condition('ReplicaFailure', 'pods "a" is forbidden: exceeded quota'),
      ];
    },
  ],
  [
    'a Deployment scaled to zero',
    'warning scaled-to-zero',
    /amberly-operator/,
    (c) => (c.of('Deployment').spec.replicas = 0),
  ],
  [
    "all of OLM's pods down",
    'error olm-down',
    /olm-operator and catalog-operator.*package server/,
    (c) =>
      ['olm-operator', 'catalog-operator', 'packageserver'].forEach((name) =>
        c.crash('fatal: no', c.of('Pod', name)),
      ),
  ],
  [
    'catalog-operator scaled down, with a Subscription waiting',
    'error olm-down',
    /catalog-operator.*"name":"x"/,
    (c) => {
      Object.assign(c.of('Deployment', 'catalog-operator'), { spec: { replicas: 0 }, status: {} });
      c.subscribe('x').metadata.creationTimestamp = LONG_AGO;
    },
  ],
  [
    'a webhook with no Service',
    'error dead-webhook',
    /Writes to pods fail/,
    (c) =>
      c.add(WEBHOOK_KINDS[1], undefined, 'old', {
        webhooks: [{ name: 'a.example.com', clientConfig: { service }, rules: [{ resources: ['pods'] }] }],
      }),
  ],
  [
    'a dead APIService that holds a namespace',
    'error dead-api-service',
    /keeps namespace old from being deleted/,
    (c) => {
      c.add(ApiServices, undefined, 'v1.gone.example.com', {
        spec: { service },
        status: { conditions: [condition('Available', '', { status: 'False', reason: 'ServiceNotFound' })] },
      });
      c.add(Namespaces, undefined, 'old', {
        metadata: { deletionTimestamp: LONG_AGO },
        status: {
          conditions: [
            condition('NamespaceDeletionDiscoveryFailure', 'Discovery failed for gone.example.com/v1'),
          ],
        },
      });
    },
  ],
  [
    'a namespace held by something else',
    'error namespace-stuck',
    /other.example.com\/hold/,
    (c) =>
      c.add(Namespaces, undefined, 'old', {
        metadata: { deletionTimestamp: LONG_AGO },
        status: {
          conditions: [
            condition('NamespaceFinalizersRemaining', 'other.example.com/hold in 1 resource instances'),
          ],
        },
      }),
  ],
  [
    'a CSV that does not finish being deleted',
    'error finalizer-stuck',
    /csv-cleanup/,
    (c) =>
      Object.assign(c.of('ClusterServiceVersion').metadata, {
        deletionTimestamp: LONG_AGO,
        finalizers: ['operators.coreos.com/csv-cleanup'],
      }),
  ],
  [
    'an operator that holds the cluster back',
    'warning blocks-cluster-upgrade',
    /only up to 4.10/,
    (c) => {
      c.of('ClusterServiceVersion').metadata.annotations['olm.properties'] =
        '[{"type":"olm.maxOpenShiftVersion","value":"4.10"}]';
      c.add(ClusterVersions, undefined, 'version', { status: { desired: { version: '4.10.3' } } });
    },
  ],
  [
    'an abandoned install',
    'error unfinished-action',
    /placeholder version.*Undo.*Discard/,
    (c) => {
      c.subscribe('x', { startingCSV: HELD_CSV });
      c.add(ConfigMaps, NAMESPACE, intentName('x'), {
        metadata: { creationTimestamp: LONG_AGO, labels: { [INTENT_LABEL]: 'install' } },
        data: { intent: '{"packageName":"x"}' },
      });
    },
  ],
  [
    'a fault in a Subscription from Git',
    'error channel-not-found',
    /Argo CD would undo/,
    (c) => {
      c.subscribe('x').metadata.labels = { 'argocd.argoproj.io/instance': 'apps' };
      c.failResolution(
        unsatisfiable(
          'no operators found in channel stable of package x in the catalog referenced by subscription x',
        ),
      );
    },
  ],
];

const QUIET = [
  [
    'a waiting plan that was deleted a moment ago',
    (c) =>
      (c.subscribe('x').status = {
        currentCSV: 'x.v1.0.0',
        installPlanRef: { name: 'install-gone' },
        lastUpdated: LONG_AGO,
        conditions: [condition('InstallPlanPending')],
      }),
  ],
  [
    'a resolver error about a Subscription since deleted',
    (c) =>
      c.failResolution(
        unsatisfiable(
          'no operators found in package x in the catalog referenced by subscription x',
          'subscription x exists',
        ),
      ),
  ],
  [
    'a resolver error about a channel since corrected',
    (c) =>
      c.failResolution(
        unsatisfiable(
          'no operators found in channel beta of package amberly in the catalog referenced by subscription amberly',
        ),
      ),
  ],
  [
    'a resolver error from before the install',
    (c) =>
      c.failResolution(
        unsatisfiable(
          'bundle amberly.v1.0.0 requires an operator with package: y',
          'subscription amberly requires demo/olm/stable/amberly.v1.0.0',
        ),
      ),
  ],
  [
    'a resolver error about a catalog that has recovered',
    (c) => c.failResolution('error using catalogsource olm/demo: failed to list bundles'),
  ],
  [
    'a new catalog whose pod is starting',
    (c) =>
      c.add(CatalogSources, 'olm', 'new', {
        metadata: { creationTimestamp: NOW },
        spec: { image: 'a' },
        status: { connectionState: { lastObservedState: 'TRANSIENT_FAILURE' } },
      }),
  ],
  [
    'a crash of long ago',
    (c) =>
      c.container({
        restartCount: 20,
        lastState: { terminated: { exitCode: 1, finishedAt: LONG_AGO, message: DENIED } },
      }),
  ],
  ['refusals of long ago', (c) => c.log('current', `${LONG_AGO} Failed to watch: ${DENIED}`)],
  [
    'one probe for an optional kind',
    (c) => c.log('current', 'info: no matches for kind "Route" in version "route.openshift.io/v1", skipping'),
  ],
  [
    'certificates that OLM will renew later',
    (c) => {
      c.of('ClusterServiceVersion').status.certsRotateAt = NOW;
      c.subscribe('x').metadata.creationTimestamp = c.of('Pod').metadata.creationTimestamp;
    },
  ],
  [
    "OLM's own package server CSV",
    (c) => c.add(Csvs, 'olm', 'packageserver', { spec: {}, status: { phase: 'Succeeded' } }),
  ],
];

async function alarmsAfter(damage) {
  const damaged = cluster();
  damage(damaged);
  const { findings } = await examineObjects(damaged.objects, damaged);
  return findings.filter(({ severity }) => severity !== 'info');
}

describe.skipIf(!hasShared)('states that were not recorded', () => {
  test.each(ALARMS)('%s is %s', async (_what, alarm, words, damage) => {
    const alarms = await alarmsAfter(damage);
    expect(alarms.map(({ severity, code }) => `${severity} ${code}`)).toEqual([alarm]);
    expect(JSON.stringify(alarms[0])).toMatch(words);
  });

  test.each(QUIET)('%s is no alarm', async (_what, damage) => expect(await alarmsAfter(damage)).toEqual([]));

  test.each([
    [
      'api-missing',
      (manifests) =>
        manifests.push({
          apiVersion: 'monitoring.coreos.com/v1',
          kind: 'ServiceMonitor',
          metadata: { name: 'm' },
        }),
    ],
    ['kubernetes-too-old', ([csv]) => (csv.spec.minKubeVersion = '1.99.0')],
    ['stored-version-removed', ([, crd]) => (crd.spec.versions[0].name = 'v2')],
  ])('%s is a warning while the plan waits', async (code, edit) => {
    const { objects, add, of } = cluster();
    const manifests = structuredClone([
      of('ClusterServiceVersion'),
      of('CustomResourceDefinition', 'amberlys'),
    ]);
    manifests[0].metadata.name = of('Subscription').status.currentCSV = 'amberly.v2.0.0';
    edit(manifests);
    const plan = manifests.map((manifest) => {
      const [group, version] = manifest.apiVersion.split('/');
      return {
        resolving: 'amberly.v2.0.0',
        resource: {
          group,
          version,
          kind: manifest.kind,
          name: manifest.metadata.name,
          manifest: JSON.stringify(manifest),
        },
      };
    });
    of('Subscription').status.installPlanRef.name = 'next';
    add(InstallPlans, NAMESPACE, 'next', {
      spec: { approved: false, generation: 2, clusterServiceVersionNames: ['amberly.v2.0.0'] },
      status: { phase: 'RequiresApproval', plan },
    });
    add(Nodes, undefined, 'node', { status: { nodeInfo: { kubeletVersion: 'v1.34.3' } } });
    expect(
      (await examineObjects(objects)).findings.map(({ severity, code }) => `${severity} ${code}`),
    ).toEqual([`warning ${code}`, 'info approval-needed']);
  });

  test('of two groups the older stays, whichever OLM last wrote into the CSV', async () => {
    const { objects, add, of } = cluster();
    add(OperatorGroups, NAMESPACE, 'everything', { metadata: { creationTimestamp: NOW }, spec: {} });
    of('ClusterServiceVersion').metadata.annotations['olm.operatorGroup'] = 'everything';
    expect((await examineObjects(objects)).findings).toMatchObject([
      { code: 'many-operator-groups', repairs: [{ title: 'Keep only operators' }] },
    ]);
  });

  test('an unhealthy catalog that cannot be read is not taken for a leftover', async () => {
    const { objects, of } = cluster();
    of('Subscription').status.conditions = [
      condition('CatalogSourcesUnhealthy', 'targeted catalogsource olm/demo unhealthy'),
    ];
    const examined = await examineObjects(objects.filter(({ kind }) => kind !== 'CatalogSource'));
    expect(examined.installations.find(({ name }) => name === 'amberly').health.state).toBe('warning');
  });

  test('says what it could not check', async () => {
    const { unchecked } = await examineObjects(objectsOf('healthy').filter(({ kind }) => kind !== 'Pod'));
    expect(unchecked.join()).toMatch(/Pods in amberly-system and lantern-system/);
  });

  test("marks an image from another registry than the operator's others", async () => {
    const { objects, of } = cluster();
    of('ClusterServiceVersion').spec.relatedImages = [
      { image: 'registry.example.com/amberly/db@sha256:ab' },
      { image: 'busybox' },
    ];
    const examined = await examineObjects(objects);
    expect(imageReport(examined).find(({ name }) => name === 'amberly').images).toMatchObject([
      {
        registry: 'registry.example.com',
        tag: 'v1.0.0',
        digest: expect.stringMatching(/^sha256:/),
        running: true,
        stray: false,
      },
      { repository: 'amberly/db', tag: undefined, digest: 'sha256:ab', running: false, stray: false },
      { registry: 'docker.io', tag: 'latest', stray: true },
    ]);
  });
});
