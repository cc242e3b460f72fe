import type { InstallMode } from '../../model/bundle.ts';
import type { CatalogFile } from './load.ts';

/** Enough to make up an operator. Its API is `<Kind>.v1.<name>.example.com`. */
export interface Invention {
  name: string;
  title?: string;
  blurb?: string;
  provider?: string;
  categories?: string;
  capability?: string;
  keywords?: string[];
  kinds?: string[];
  /** The package whose API group it uses, if not its own. */
  apiOf?: string;
  modes?: InstallMode[];
  /** Versions by channel, oldest first. The first channel is the default. */
  channels?: Record<string, string[]>;
  requires?: string;
  deprecated?: string;
  annotations?: Record<string, string>;
  /** Changes to one version's manifests, of which the CSV is the first. */
  edit?: (manifests: Record<string, unknown>[], version: string) => void;
  /** One image for every version. It also leaves the bundles without images, so they need no registry. */
  image?: string;
}

const MODES: InstallMode[] = ['OwnNamespace', 'SingleNamespace', 'MultiNamespace', 'AllNamespaces'];

const capitalized = (name: string) =>
  name.replace(/(?:^|-)(\w)/g, (_, letter: string) => letter.toUpperCase());
const base64 = (text: string) => Buffer.from(text).toString('base64');

function iconOf(name: string): { base64data: string; mediatype: string } {
  const hue = Buffer.from(name).reduce((sum, byte) => (sum * 31 + byte) % 360, 0);
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 40 40"><rect width="40" height="40" rx="9" fill="hsl(${hue} 55% 42%)"/><text x="20" y="27" font-family="sans-serif" font-size="19" font-weight="700" fill="#fff" text-anchor="middle">${capitalized(name).slice(0, 2)}</text></svg>`;
  return { base64data: base64(svg), mediatype: 'image/svg+xml' };
}

function apisOf({ name, apiOf = name, kinds = [capitalized(apiOf)] }: Invention) {
  const group = `${apiOf}.example.com`;
  return kinds.map((kind) => ({ kind, group, version: 'v1', plural: `${kind.toLowerCase()}s` }));
}

function crdOf({ kind, group, version, plural }: ReturnType<typeof apisOf>[number]) {
  const properties = {
    spec: {
      type: 'object',
      properties: { size: { type: 'integer', description: 'How many replicas to run.' } },
    },
    status: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true },
  };
  const schema = { openAPIV3Schema: { type: 'object', properties } };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      names: { kind, plural },
      scope: 'Namespaced',
      versions: [{ name: version, served: true, storage: true, schema, subresources: { status: {} } }],
    },
  };
}

function csvOf(invention: Invention, version: string) {
  const { name, title = capitalized(name), blurb = `Runs ${title}.`, modes = MODES } = invention;
  const apis = apisOf(invention);
  const image = invention.image ?? `registry.example.com/${name}/operator:v${version}`;
  const app = `${name}-operator`;
  const examples = apis.map(({ group, kind }) => ({
    apiVersion: `${group}/v1`,
    kind,
    metadata: { name: 'example' },
    spec: { size: 1 },
  }));
  const rules = [
    { apiGroups: [...new Set(apis.map(({ group }) => group))], resources: ['*'], verbs: ['*'] },
    {
      apiGroups: [''],
      resources: ['configmaps', 'services'],
      verbs: ['get', 'list', 'watch', 'create', 'update'],
    },
  ];
  const pod = {
    metadata: { labels: { app } },
    spec: { serviceAccountName: app, containers: [{ name: 'manager', image }] },
  };
  return {
    apiVersion: 'operators.coreos.com/v1alpha1',
    kind: 'ClusterServiceVersion',
    metadata: {
      name: `${name}.v${version}`,
      annotations: {
        description: blurb,
        categories: invention.categories ?? '',
        capabilities: invention.capability ?? 'Basic Install',
        containerImage: image,
        'alm-examples': JSON.stringify(examples),
        ...invention.annotations,
      },
    },
    spec: {
      displayName: title,
      version,
      description: `${blurb}\n\n## Getting started\n\n1. Install the operator.\n2. Create a \`${apis[0]?.kind ?? ''}\` in a namespace that it watches.\n\n*${title} is invented, and runs nothing.*`,
      provider: { name: invention.provider ?? 'Example' },
      keywords: invention.keywords,
      links: [{ name: 'Documentation', url: `https://${name}.example.com/docs` }],
      icon: [iconOf(name)],
      installModes: MODES.map((type) => ({ type, supported: modes.includes(type) })),
      customresourcedefinitions: {
        owned: apis.map(({ kind, group, plural }) => ({
          name: `${plural}.${group}`,
          version: 'v1',
          kind,
          displayName: kind,
        })),
      },
      install: {
        strategy: 'deployment',
        spec: {
          permissions: [{ serviceAccountName: app, rules }],
          deployments: [
            { name: app, spec: { replicas: 1, selector: { matchLabels: { app } }, template: pod } },
          ],
        },
      },
    },
  };
}

/** The CSV, then the CRDs. */
export function manifestsOf(invention: Invention, version: string): object[] {
  const manifests = [csvOf(invention, version), ...apisOf(invention).map(crdOf)];
  invention.edit?.(manifests, version);
  return manifests;
}

function bundleOf(invention: Invention, version: string) {
  const { name, requires } = invention;
  const apis = apisOf(invention);
  const manifests = manifestsOf(invention, version);
  return {
    schema: 'olm.bundle',
    package: name,
    name: `${name}.v${version}`,
    image: invention.image ? '' : `registry.example.com/${name}/bundle:v${version}`,
    properties: [
      { type: 'olm.package', value: { packageName: name, version } },
      ...apis.map(({ group, kind }) => ({ type: 'olm.gvk', value: { group, kind, version: 'v1' } })),
      ...(requires
        ? [{ type: 'olm.package.required', value: { packageName: requires, versionRange: '>=0.0.1' } }]
        : []),
      ...manifests.map((manifest) => ({
        type: 'olm.bundle.object',
        value: { data: base64(JSON.stringify(manifest)) },
      })),
    ],
  };
}

/** The documents of a file-based catalog for one invented operator. */
export function invent(invention: Invention): object[] {
  const { name, channels = { stable: ['1.0.0'] }, deprecated } = invention;
  const entries = (versions: string[]) =>
    versions.map((version, index) => ({
      name: `${name}.v${version}`,
      replaces: versions[index - 1] && `${name}.v${versions[index - 1] ?? ''}`,
    }));
  return [
    { schema: 'olm.package', name, defaultChannel: Object.keys(channels)[0], icon: iconOf(name) },
    ...Object.entries(channels).map(([channel, versions]) => ({
      schema: 'olm.channel',
      package: name,
      name: channel,
      entries: entries(versions),
    })),
    ...[...new Set(Object.values(channels).flat())].map((version) => bundleOf(invention, version)),
    ...(deprecated
      ? [
          {
            schema: 'olm.deprecations',
            package: name,
            entries: [{ reference: { schema: 'olm.package' }, message: deprecated }],
          },
        ]
      : []),
  ];
}

export const inventedFile = (invention: Invention): CatalogFile => ({
  path: `${invention.name}/catalog.json`,
  documents: () => invent(invention).map((document) => ({ text: '', parse: () => document })),
});
