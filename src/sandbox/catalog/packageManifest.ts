import rcompare from 'semver/functions/rcompare.js';
import { nameOf, namespaceOf, type Labels } from '../../kube/objects.ts';
import { omitEmpty, stringValues } from '../../olm/bundle/describeCsv.ts';
import { deprecationOf } from '../../olm/bundle/fileCatalog.ts';
import { PackageManifests } from '../../olm/kinds.ts';
import type { CatalogSource, Icon, ManifestChannel, PackageManifest } from '../../olm/types.ts';
import type { Bundle } from './bundle.ts';
import type { CatalogChannel, CatalogPackage } from './package.ts';

const defaultHead = ({ channels, defaultChannel }: CatalogPackage): Bundle | undefined =>
  channels.find(({ name }) => name === defaultChannel)?.entries[0].bundle;

export function iconOf(pkg: CatalogPackage): Icon | undefined {
  const head = defaultHead(pkg);
  return head?.metadataOnly ? (pkg.icon ?? undefined) : head?.icon;
}

export function toPackageManifest(pkg: CatalogPackage, source: CatalogSource): PackageManifest {
  const head = defaultHead(pkg);
  const provider = head?.description.provider ?? {};
  const labels = {
    ...source.metadata.labels,
    catalog: nameOf(source),
    'catalog-namespace': namespaceOf(source),
    provider: provider.name ?? '',
    'provider-url': provider.url ?? '',
    ...stringValues(head?.labels),
  };
  const { creationTimestamp } = source.metadata;
  return {
    apiVersion: PackageManifests.apiVersion,
    kind: PackageManifests.kind,
    metadata: {
      name: pkg.name,
      namespace: namespaceOf(source),
      creationTimestamp,
      labels: withPlatform(labels),
    },
    spec: {},
    status: {
      catalogSource: nameOf(source),
      catalogSourceDisplayName: source.spec.displayName ?? '',
      catalogSourcePublisher: source.spec.publisher ?? '',
      catalogSourceNamespace: namespaceOf(source),
      provider,
      packageName: pkg.name,
      deprecation: deprecationOf(pkg, 'olm.package'),
      channels: pkg.channels.map((channel) => toChannel(pkg, channel)),
      defaultChannel: pkg.defaultChannel,
    },
  };
}

function withPlatform(labels: Labels): Labels {
  const unstated = ['os.linux', 'arch.amd64']
    .map((platform) => `operatorframework.io/${platform}`)
    .filter(
      (label) => !Object.keys(labels).some((key) => key.startsWith(label.slice(0, label.lastIndexOf('.')))),
    );
  return { ...labels, ...Object.fromEntries(unstated.map((label) => [label, 'supported'])) };
}

function toChannel(pkg: CatalogPackage, { name, entries }: CatalogChannel): ManifestChannel {
  const head = entries[0].bundle;
  const fallback = head.metadataOnly ? omitEmpty({ description: pkg.description ?? undefined }) : {};
  return {
    name,
    currentCSV: head.name,
    currentCSVDesc: { ...fallback, ...head.description },
    deprecation: deprecationOf(pkg, 'olm.channel', name),
    entries: entries
      .map(({ bundle }) => ({
        name: bundle.name,
        version: bundle.version,
        deprecation: deprecationOf(pkg, 'olm.bundle', bundle.name),
      }))
      .sort((a, b) => rcompare(a.version, b.version)),
  };
}
