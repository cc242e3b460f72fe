import { Leases, NetworkPolicies } from '../doctor/kinds.ts';
import {
  ApiServices,
  ClusterRoleBindings,
  ClusterRoles,
  ConfigMaps,
  Crds,
  Deployments,
  Events,
  Jobs,
  Namespaces,
  Pods,
  RoleBindings,
  Roles,
  ServiceAccounts,
  WEBHOOK_KINDS,
  type Kind,
} from '../kube/kinds.ts';
import { kindKey } from '../kube/snapshot.ts';
import { PROPERTIES } from '../olm/classic/csv.ts';
import { parseQuantity } from '../olm/classic/quantity.ts';
import {
  CatalogSources,
  Csvs,
  InstallPlans,
  OperatorConditions,
  OperatorGroups,
  PackageManifests,
  Subscriptions,
} from '../olm/kinds.ts';
import { maxOpenShiftVersion } from '../olm/openshift/compatibility.ts';
import { ClusterOperators, ClusterVersions } from '../olm/openshift/settings.ts';
import { ClusterCatalogs, ClusterExtensions } from '../olm/v1/types.ts';
import { fieldOf, jsonOrUndefined, listAt, textAt } from '../text/json.ts';
import { fields, json, keys, plain, scalar, wholeWithEnv, type Rule } from './fieldRules.ts';
import { REDACTED } from './scrub.ts';

// All that a snapshot may hold. A check that begins to read another field or kind needs it added here.

const anyOf = (...patterns: RegExp[]) => new RegExp(`^(${patterns.map(({ source }) => source).join('|')})$`);

const SAFE_LABEL = anyOf(
  /olm\.(owner.*|managed|copiedFrom|catalogSource|webhook-description-generate-name)/,
  /(olm\.)?operatorframework\.io\/.*/,
  /operator-hub\/intent|catalog|catalog-namespace|app|app\.kubernetes\.io\/name|pod-template-hash/,
  /(batch\.kubernetes\.io\/)?job-name|kubernetes\.io\/(metadata\.name|os|arch)/,
);
const SAFE_ANNOTATION = anyOf(
  /olm\.(operatorGroup|operatorNamespace|targetNamespaces|providedAPIs|generated-by|skipRange)/,
  /operatorframework\.io\/(installed-alongside-.*|bundle-unpack-timeout)/,
  /operator-hub\/(approval-after-gate|renewed|version)/,
  /meta\.helm\.sh\/release-name|release\.openshift\.io\/create-only/,
  /argocd\.argoproj\.io\/tracking-id|operatorpolicy\.policy\.open-cluster-management\.io\/managed/,
);
// These quote what a program printed.
const EVENTS_WITH_OUTPUT = ['Unhealthy', 'ProbeWarning', 'FailedPostStartHook', 'FailedPreStopHook'];

const unchanged = scalar((text) => text);
const redacted = scalar(() => REDACTED);
const message = scalar((text, treatment) => treatment.message(text));
const output = scalar((text, treatment) => treatment.output(text));
/** Which probe failed is the kubelet's word, and what follows is the program's. */
const probeOutput = scalar((text, treatment) => {
  const [probe = ''] = /^(Startup|Liveness|Readiness) probe (failed|errored): /.exec(text) ?? [];
  return probe + treatment.output(text.slice(probe.length));
});
const aliased = scalar((text, { alias }) => text && alias(text));

const labelValue = (key: unknown) => (SAFE_LABEL.test(String(key)) ? plain : aliased);
const labels = keys(labelValue);
/** A bundle's properties, as a list or inside an object. It can have any of its own besides OLM's. */
const properties = scalar((text) => {
  const parsed = jsonOrUndefined(text);
  const known = listAt(fieldOf(parsed, 'properties') ?? parsed).filter((property) =>
    /^olm\.(package|gvk|label)(\.required)?$/.test(textAt(property, 'type') ?? ''),
  );
  const max = maxOpenShiftVersion({ annotations: { [PROPERTIES]: text } });
  const kept = max === undefined ? known : [...known, { type: 'olm.maxOpenShiftVersion', value: max }];
  return JSON.stringify(Array.isArray(parsed) ? kept : { properties: kept });
});
const annotations = keys((key) =>
  [PROPERTIES, 'olm.properties'].includes(key) ? properties : SAFE_ANNOTATION.test(key) ? plain : undefined,
);

/** An object whose `field` holds values of the label or taint that its `key` names. */
const keyed = (names: string, field: string) =>
  keys((name, { key }) =>
    name === field ? labelValue(key) : names.split(' ').includes(name) ? plain : undefined,
  );
const selector = fields('', { matchLabels: labels, matchExpressions: keyed('key operator', 'values') });

const named = fields('name');
const reference = fields('apiVersion kind name namespace uid');
const service = fields('name namespace port');
const conditions = fields('type status phase reason observedGeneration lastTransitionTime lastUpdateTime', {
  message,
});
const conditioned = fields('phase', { conditions });

const amounts = keys(() => scalar((text) => (parseQuantity(text) === undefined ? undefined : text)));
const resources = fields('', { requests: amounts, limits: amounts });
const containers = fields('name image', { resources });
const podSpec = fields('serviceAccountName', { containers, initContainers: containers });
const containerState = fields('', {
  waiting: fields('reason', { message }),
  running: fields('startedAt'),
  terminated: fields('exitCode signal reason startedAt finishedAt', { message: output }),
});
const containerStatuses = fields('name ready started restartCount image imageID', {
  state: containerState,
  lastState: containerState,
});

const keyReference = fields('name key optional');
const subscriptionConfig = fields('', {
  env: fields('name', {
    value: redacted,
    valueFrom: fields('', { secretKeyRef: keyReference, configMapKeyRef: keyReference }),
  }),
  envFrom: fields('', { secretRef: keyReference, configMapRef: keyReference }),
  resources,
  nodeSelector: labels,
  tolerations: keyed('key operator effect tolerationSeconds', 'value'),
  volumes: fields('name', {
    secret: fields('secretName optional'),
    configMap: keyReference,
    persistentVolumeClaim: fields('claimName'),
  }),
  volumeMounts: fields('name mountPath'),
});

const apiNames = fields('name group version kind displayName');
const apis = fields('', { owned: apiNames, required: apiNames });
const installModes = fields('type supported');
const deprecation = fields('', { message });
const imageSource = fields('type', { image: fields('ref pollIntervalMinutes') });

const accounts = fields('kind name namespace');
/** The others name people. */
const serviceAccounts: Rule = (subjects, treatment) =>
  accounts(
    listAt(subjects).filter((subject) => textAt(subject, 'kind') === ServiceAccounts.kind),
    treatment,
  );

const metadata = fields(
  'generateName uid resourceVersion generation creationTimestamp deletionTimestamp finalizers',
  {
    // Answers refer to objects by these.
    name: unchanged,
    namespace: unchanged,
    labels,
    annotations,
    ownerReferences: fields('apiVersion kind name uid controller blockOwnerDeletion'),
    managedFields: fields('manager'),
  },
);

const objectWith = (others: Record<string, Rule>, names = '') =>
  fields(`apiVersion kind ${names}`, { metadata, ...others });

const eventWith = (said: Rule) =>
  objectWith(
    { involvedObject: reference, message: said },
    'type reason count firstTimestamp lastTimestamp eventTime',
  );
const [eventOfController, eventWithOutput] = [eventWith(message), eventWith(probeOutput)];
const event: Rule = (value, treatment) =>
  (EVENTS_WITH_OUTPUT.includes(textAt(value, 'reason') ?? '') ? eventWithOutput : eventOfController)(
    value,
    treatment,
  );

const role = objectWith({ rules: fields('verbs apiGroups resources resourceNames nonResourceURLs') });
const binding = objectWith({ subjects: serviceAccounts, roleRef: fields('apiGroup kind name') });
const webhooks = fields('name failurePolicy', {
  clientConfig: fields('', { service, url: redacted }),
  rules: fields('apiGroups apiVersions operations resources scope'),
});

const RULES: (readonly [Kind, Rule])[] = [
  [
    Subscriptions,
    objectWith({
      spec: fields('name source sourceNamespace channel startingCSV installPlanApproval', {
        config: wholeWithEnv(subscriptionConfig),
      }),
      status: fields('state reason currentCSV installedCSV installPlanGeneration lastUpdated', {
        conditions,
        installPlanRef: reference,
        catalogHealth: fields('healthy lastUpdated', { catalogSourceRef: reference }),
      }),
    }),
  ],
  [
    InstallPlans,
    objectWith({
      spec: fields('approval approved clusterServiceVersionNames generation'),
      status: fields('phase startTime', {
        message,
        conditions,
        plan: fields('resolving status', {
          resource: fields('group version kind name sourceName sourceNamespace', {
            manifest: json(fields('', { properties })),
          }),
        }),
      }),
    }),
  ],
  [
    Csvs,
    objectWith({
      spec: fields('displayName version replaces minKubeVersion', {
        provider: named,
        installModes,
        nativeAPIs: apiNames,
        customresourcedefinitions: apis,
        apiservicedefinitions: apis,
        install: fields('', { spec: fields('', { deployments: fields('name', { spec: fields('') }) }) }),
        relatedImages: fields('image'),
      }),
      status: fields('phase reason lastTransitionTime lastUpdateTime certsLastUpdated certsRotateAt', {
        message,
        conditions,
        requirementStatus: fields('group version kind name status uuid', {
          message,
          dependents: fields('group version kind status', { message }),
        }),
      }),
    }),
  ],
  [
    OperatorGroups,
    objectWith({
      spec: fields('targetNamespaces staticProvidedAPIs serviceAccountName upgradeStrategy', { selector }),
      status: fields('namespaces lastUpdated', { conditions, serviceAccountRef: reference }),
    }),
  ],
  [
    OperatorConditions,
    objectWith({ spec: fields('', { conditions, overrides: conditions }), status: conditioned }),
  ],
  [
    CatalogSources,
    objectWith({
      spec: fields('sourceType address image configMap displayName publisher priority secrets', {
        updateStrategy: fields('', { registryPoll: fields('interval') }),
        grpcPodConfig: fields('securityContextConfig memoryTarget'),
      }),
      status: fields('reason latestImageRegistryPoll', {
        message,
        conditions,
        connectionState: fields('address lastObservedState lastConnect'),
        registryService: fields('serviceName serviceNamespace port createdAt'),
      }),
    }),
  ],
  [
    PackageManifests,
    objectWith({
      status: fields(
        'packageName defaultChannel catalogSource catalogSourceNamespace catalogSourceDisplayName',
        {
          deprecation,
          channels: fields('name currentCSV', {
            deprecation,
            entries: fields('name version', { deprecation }),
            currentCSVDesc: fields('version', { installModes, annotations }),
          }),
        },
      ),
    }),
  ],
  [
    ClusterCatalogs,
    objectWith({
      spec: fields('priority availabilityMode', { source: imageSource }),
      status: fields('lastUnpacked', { conditions, urls: fields('base'), resolvedSource: imageSource }),
    }),
  ],
  [
    ClusterExtensions,
    objectWith({
      spec: fields('namespace', {
        serviceAccount: named,
        source: fields('sourceType', {
          catalog: fields('packageName version channels upgradeConstraintPolicy', { selector }),
        }),
        config: wholeWithEnv(fields('configType', { inline: fields('watchNamespace') })),
      }),
      status: fields('', { conditions, install: fields('', { bundle: fields('name version') }) }),
    }),
  ],
  [
    Deployments,
    objectWith({
      spec: wholeWithEnv(
        fields('replicas paused', {
          selector,
          template: fields('', { metadata: fields('', { annotations }), spec: podSpec }),
        }),
      ),
      status: fields(
        'observedGeneration replicas updatedReplicas readyReplicas availableReplicas unavailableReplicas',
        { conditions },
      ),
    }),
  ],
  [
    Pods,
    objectWith({
      spec: wholeWithEnv(podSpec),
      status: fields('phase reason startTime', {
        message,
        conditions,
        containerStatuses,
        initContainerStatuses: containerStatuses,
      }),
    }),
  ],
  [
    Jobs,
    objectWith({
      spec: fields('', { template: fields('', { spec: podSpec }) }),
      status: fields('startTime completionTime active succeeded failed', { conditions }),
    }),
  ],
  [
    Crds,
    objectWith({
      spec: fields('group scope', {
        names: fields('kind plural'),
        versions: fields('name served storage'),
        conversion: fields('strategy', {
          webhook: fields('', { clientConfig: fields('', { service, url: redacted }) }),
        }),
      }),
      status: fields('storedVersions', { conditions }),
    }),
  ],
  // The doctor reads only those in which our own actions are saved.
  [
    ConfigMaps,
    objectWith({
      data: fields('', { intent: json(fields('format action namespace packageName subscription oldUids')) }),
    }),
  ],
  [Events, event],
  [Leases, objectWith({ spec: fields('holderIdentity') })],
  [
    NetworkPolicies,
    objectWith({
      spec: fields('policyTypes', {
        podSelector: selector,
        ingress: fields('', { from: fields(''), ports: fields('port endPort') }),
      }),
    }),
  ],
  [Namespaces, objectWith({ status: conditioned })],
  [ApiServices, objectWith({ spec: fields('group version', { service }), status: conditioned })],
  [ClusterOperators, objectWith({ status: conditioned })],
  [ClusterVersions, objectWith({ status: fields('', { desired: fields('version') }) })],
  [Roles, role],
  [ClusterRoles, role],
  [RoleBindings, binding],
  [ClusterRoleBindings, binding],
  ...WEBHOOK_KINDS.map((kind) => [kind, objectWith({ webhooks })] as const),
];

/** By `kindKey`. */
export const SAFE_FIELDS = new Map(RULES.map(([kind, rule]) => [kindKey(kind), rule]));

/** For any other kind. */
export const METADATA_ONLY = objectWith({});
