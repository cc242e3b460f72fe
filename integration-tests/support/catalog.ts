import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LIFECYCLE_SCHEMA } from '../../src/olm/openshift/lifecycle.ts';
import { invent } from '../../src/sandbox/catalog/invent.ts';
import { ROOT } from '../../tests/support/shared.ts';

export const CATALOG_FOLDER = join(ROOT, 'integration-tests/.catalog');

const SCRIPT = 'window.attacked = true';
const TWO_VERSIONS = { stable: ['1.0.0', '1.1.0'], '2.0': ['2.0.0'] };

function hostile([csv]) {
  csv.spec.displayName = `<img src=x onerror="${SCRIPT}">`;
  csv.spec.description = `<script>${SCRIPT}</script>\n\n[click](javascript:${SCRIPT.replaceAll(' ', '')}) ![pixel](http://127.0.0.1:9/pixel.png)`;
  csv.spec.links = [{ name: 'Homepage', url: `javascript:${SCRIPT}` }];
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" onload="${SCRIPT}"><script>${SCRIPT}</script></svg>`;
  csv.spec.icon = [{ mediatype: 'text/html', base64data: btoa(svg) }];
}

function shipsRoles(manifests) {
  const [apiVersion, metadata] = ['rbac.authorization.k8s.io/v1', { name: 'hub-test-reader' }];
  const roleRef = { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', ...metadata };
  manifests.push(
    {
      apiVersion,
      kind: 'ClusterRole',
      metadata,
      rules: [{ apiGroups: [''], resources: ['nodes'], verbs: ['get'] }],
    },
    {
      apiVersion,
      kind: 'ClusterRoleBinding',
      metadata,
      roleRef,
      subjects: [{ kind: 'ServiceAccount', name: 'nobody', namespace: 'default' }],
    },
  );
}

function growsField([, crd], version) {
  if (version !== '1.0.0')
    crd.spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.bucket = { type: 'string' };
}

function changesSelector([csv], version) {
  const [{ spec }] = csv.spec.install.spec.deployments;
  spec.selector.matchLabels = spec.template.metadata.labels = { app: 'reselected', version };
}

function describesItsForm([csv, crd]) {
  const text = { type: 'string' };
  Object.assign(crd.spec.versions[0].schema.openAPIV3Schema.properties.spec.properties, {
    size: { type: 'integer', maximum: 9 },
    tier: text,
    login: { type: 'object', properties: { key: { ...text, minLength: 6 }, secret: text } },
    backup: { type: 'boolean' },
    bucket: text,
    ports: { type: 'array', items: { type: 'integer' } },
    extra: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true },
  });
  const described = (path, displayName, ...marks) => ({
    path,
    displayName,
    'x-descriptors': marks.map(
      (mark) => `urn:alm:descriptor:${/^(io|org)\./.test(mark) ? '' : 'com.tectonic.ui:'}${mark}`,
    ),
  });
  Object.assign(csv.spec.customresourcedefinitions.owned[0], {
    specDescriptors: [
      described('size', 'Replicas', 'podCount'),
      described('tier', 'Tier', 'select:small', 'select:large'),
      described('login.key', 'Key', 'password'),
      described('login.secret', 'From Secret', 'io.kubernetes:Secret'),
      described('backup', 'Back up', 'checkbox'),
      described('bucket', 'Bucket', 'text', 'fieldDependency:backup:true'),
    ],
    statusDescriptors: [described('url', 'Dashboard', 'org.w3:link')],
  });
  const example = {
    apiVersion: 'formful.example.com/v1',
    kind: 'Formful',
    metadata: { name: 'example' },
    spec: { size: 1, extra: { on: 'no', since: '2024-01-01' } },
  };
  Object.assign(csv.metadata.annotations, {
    'alm-examples': JSON.stringify([example]),
    'operatorframework.io/initialization-resource': JSON.stringify(example),
    'operators.operatorframework.io/internal-objects': '["cogs.formful.example.com"]',
  });
}

const WISHES = {
  'operatorframework.io/suggested-namespace-template': JSON.stringify({
    metadata: { name: 'openshift-wishful', labels: { 'pod-security.kubernetes.io/enforce': 'privileged' } },
  }),
  'operatorframework.io/cluster-monitoring': 'true',
  'console.openshift.io/plugins': '["wishful-plugin"]',
  'features.operators.openshift.io/token-auth-aws': 'true',
};

const LIFECYCLE = {
  schema: LIFECYCLE_SCHEMA,
  versions: [
    { name: '1.0', phases: [{ name: 'Full support', startDate: '2020-01-01', endDate: '2020-12-31' }] },
  ],
};

function convertsItsCrd([csv, crd]) {
  csv.spec.installModes = csv.spec.installModes.map(({ type }) => ({
    type,
    supported: type === 'AllNamespaces',
  }));
  const webhook = {
    type: 'ConversionWebhook',
    generateName: 'convert.example.com',
    admissionReviewVersions: ['v1'],
    sideEffects: 'None',
  };
  csv.spec.webhookdefinitions = [
    {
      ...webhook,
      deploymentName: 'converter-operator',
      containerPort: 443,
      conversionCRDs: [crd.metadata.name],
    },
  ];
}

// No two tests install the same package, so that they do not meet on a shared cluster.
const OPERATORS = [
  {
    name: 'acorn',
    title: 'Acorn Postgres',
    categories: 'Database',
    provider: 'Oak',
    channels: TWO_VERSIONS,
    keywords: ['sql'],
    annotations: { 'features.operators.openshift.io/disconnected': 'true' },
  },
  { name: 'beech', categories: 'Database', blurb: 'Backs up any Postgres server.', capability: 'Auto Pilot' },
  ...[
    'everywhere',
    'own',
    'single',
    'multi',
    'first',
    'second',
    'needed',
    'twice',
    'rivalled',
    'local',
    'tenant',
    'foreign',
    'fragile',
    'racer',
    'runner',
    'typed',
    'plugged',
    'secret',
    'visible',
    'ash',
    'elm',
    'fir',
    'keeper',
    'managed',
    'resumed',
    'killed',
    'heir',
    'stepwise',
    'owner',
    'exported',
    'cleared',
    'lingerer',
    'doomed',
    'orphan',
    'bereft',
    'stayer',
    'leaver',
    'groupless',
    'regrouped',
    'mistyped',
    'bystander',
    'schemaless',
    'nameless',
    'doubled',
    'misplaced',
    'premature',
    'unfinalized',
    'denied',

    'confiding',
    'keyed',
    'sourced',
    'boarded',
    'unsigned',
    'merged',
    'refreshed',
    'halted',
    'piped',
  ].map((name) => ({ name })),
  { name: 'manual', requires: 'needed' },
  { name: 'older', channels: TWO_VERSIONS },
  {
    name: 'homebody',
    modes: ['OwnNamespace'],
    annotations: { 'operatorframework.io/suggested-namespace': 'homebody-system' },
  },
  { name: 'rival', apiOf: 'rivalled' },
  { name: 'clobberer', edit: shipsRoles },
  {
    name: 'configured',
    edit: (manifests) =>
      manifests.push({
        apiVersion: 'v1',
        kind: 'ConfigMap',
        metadata: { name: 'tuning' },
        data: { level: 'low' },
      }),
  },
  { name: 'shared', channels: TWO_VERSIONS, edit: growsField },
  { name: 'switcher', channels: { stable: ['1.0.0'], fast: ['1.0.0', '1.1.0'], next: ['2.0.0'] } },
  { name: 'reloaded', channels: { stable: ['1.0.0'], fast: ['1.0.0', '1.1.0'] } },
  { name: 'saved', channels: TWO_VERSIONS },
  { name: 'eager', channels: TWO_VERSIONS },
  { name: 'holder', channels: TWO_VERSIONS },
  { name: 'held', channels: TWO_VERSIONS },
  { name: 'converter', edit: convertsItsCrd },
  { name: 'global', modes: ['AllNamespaces'] },
  { name: 'reselected', channels: TWO_VERSIONS, edit: changesSelector },
  { name: 'formful', kinds: ['Formful', 'Cog'], edit: describesItsForm, lifecycle: LIFECYCLE },
  { name: 'tuned' },
  { name: 'typist' },
  { name: 'landlord', edit: ([, crd]) => (crd.spec.scope = 'Cluster') },
  { name: 'wishful', annotations: WISHES },
  { name: 'dated', annotations: { 'olm.properties': '[{"type":"olm.maxOpenShiftVersion","value":"4.20"}]' } },
  { name: 'companion', annotations: { 'operators.operatorframework.io/operator-type': 'non-standalone' } },
  { name: 'hostile', edit: hostile },
];

/** The operators run `pause`, and the bundles need no registry, so this catalog works on a real cluster too. */
export function writeCatalog() {
  rmSync(CATALOG_FOLDER, { recursive: true, force: true });
  mkdirSync(CATALOG_FOLDER);
  for (const operator of OPERATORS) {
    const documents = invent({ ...operator, image: 'registry.k8s.io/pause:3.10' });
    if (operator.lifecycle) documents.push({ ...operator.lifecycle, package: operator.name });
    writeFileSync(
      join(CATALOG_FOLDER, `${operator.name}.json`),
      documents.map((value) => JSON.stringify(value)).join('\n'),
    );
  }
  return CATALOG_FOLDER;
}
