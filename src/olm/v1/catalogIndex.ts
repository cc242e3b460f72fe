import compareBuild from 'semver/functions/compare-build.js';
import * as z from 'zod/mini';
import type { Labels } from '../../kube/objects.ts';
import type { BundleDescription, BundleFacts } from '../../model/bundle.ts';
import type { Channel, Obstacle, Package } from '../../model/package.ts';
import { dropNulls, jsonOrUndefined } from '../../text/json.ts';
import { csvFromMetadata, embeddedCsv, versionOfBundle, type Property } from '../bundle/bundleCsv.ts';
import { describeCsv } from '../bundle/describeCsv.ts';
import {
  catalogDocument,
  deprecationOf,
  type BundleDocument,
  type ChannelDocument,
  type Deprecation,
  type PackageDocument,
} from '../bundle/fileCatalog.ts';
import { supportedModes } from '../bundle/installModes.ts';
import { platformsOf } from '../bundle/platforms.ts';
import { isVersion } from '../bundle/versionRange.ts';
import { LIFECYCLE_SCHEMA, lifecycleDocument, type Lifecycle } from '../openshift/lifecycle.ts';
import type { Csv, Icon } from '../types.ts';

interface IndexedBundle {
  version: string;
  obstacles: Obstacle[];
  /** Kept only for what may be a channel's head. */
  head?: { description: BundleDescription; labels?: Labels; icon?: Icon };
}

interface Parts {
  definition?: PackageDocument;
  channels: ChannelDocument[];
  bundles: Map<string, IndexedBundle>;
  deprecations: Deprecation[];
  lifecycle?: Lifecycle;
}

export interface IndexedPackage {
  offer: Package;
  icon?: Icon;
  lifecycle?: Lifecycle;
}

const indexedDocument = z.union([catalogDocument, lifecycleDocument]);

const DEPENDENCIES = ['olm.gvk.required', 'olm.package.required', 'olm.constraint'];

export function obstaclesOf(properties: Property[], bundle: BundleFacts | undefined): Obstacle[] {
  const modes = bundle && supportedModes(bundle);
  const watchesOne = modes?.some((mode) => mode === 'OwnNamespace' || mode === 'SingleNamespace');
  return [
    properties.some(({ type }) => DEPENDENCIES.includes(type)) && ('dependencies' as const),
    Boolean(bundle?.apiservicedefinitions?.owned?.length) && ('api-services' as const),
    modes &&
      !modes.includes('AllNamespaces') &&
      (watchesOne ? ('not-all-namespaces' as const) : ('no-single-namespace' as const)),
  ].filter((obstacle) => typeof obstacle === 'string');
}

const superseded = ({ entries }: ChannelDocument) =>
  new Set(entries.flatMap(({ replaces, skips }) => [replaces, ...skips]));

/** Takes catalogd's documents one at a time, and keeps of them what a Package holds. */
export class CatalogIndex {
  private readonly packages = new Map<string, Parts>();

  /** What cannot be read is left out, as one bundle must not cost the whole catalog. */
  add(line: string): void {
    const { data: document } = indexedDocument.safeParse(jsonOrUndefined(line));
    if (!document) return;
    const name = document.schema === 'olm.package' ? document.name : document.package;
    const parts: Parts = this.packages.get(name) ?? { channels: [], bundles: new Map(), deprecations: [] };
    this.packages.set(name, parts);
    if (document.schema === 'olm.package') parts.definition = document;
    else if (document.schema === LIFECYCLE_SCHEMA) parts.lifecycle = document;
    else if (document.schema === 'olm.channel') parts.channels.push(document);
    else if (document.schema === 'olm.deprecations') parts.deprecations.push(...document.entries);
    else {
      const bundle = indexBundle(document, parts.channels);
      if (bundle) parts.bundles.set(document.name, bundle);
    }
  }

  finish(catalog: string): Map<string, IndexedPackage> {
    return new Map(
      [...this.packages].flatMap(([name, parts]) =>
        parts.definition ? [[name, assemble(parts, parts.definition, catalog)]] : [],
      ),
    );
  }
}

export const csvOfBundle = (document: BundleDocument): Csv | undefined =>
  dropNulls(csvFromMetadata(document) ?? embeddedCsv(document));

function indexBundle(document: BundleDocument, channels: ChannelDocument[]): IndexedBundle | undefined {
  const version = versionOfBundle(document) ?? '';
  if (!isVersion(version)) return undefined;
  const listing = channels.filter(({ entries }) => entries.some(({ name }) => name === document.name));
  const mayBeHead =
    listing.length === 0 || listing.some((channel) => !superseded(channel).has(document.name));
  try {
    const csv = csvOfBundle(document);
    const head =
      csv && mayBeHead
        ? { description: describeCsv(csv), labels: csv.metadata.labels, icon: csv.spec.icon?.[0] }
        : undefined;
    return { version, obstacles: obstaclesOf(document.properties, csv?.spec), head };
  } catch {
    return { version, obstacles: obstaclesOf(document.properties, undefined) };
  }
}

function channelFrom(document: ChannelDocument, parts: Parts): Channel[] {
  const entries = document.entries
    .flatMap(({ name, replaces, skips, skipRange }) => {
      const bundle = parts.bundles.get(name);
      if (!bundle) return [];
      return {
        name,
        version: bundle.version,
        deprecation: deprecationOf(parts, 'olm.bundle', name),
        replaces: [...(replaces ? [replaces] : []), ...skips],
        skipRange: skipRange ?? undefined,
        obstacles: bundle.obstacles,
      };
    })
    .sort((a, b) => compareBuild(b.version, a.version));
  const [newest, ...older] = entries;
  const described = entries.map(({ name }) => parts.bundles.get(name)?.head).find(Boolean);
  if (!newest) return [];
  const bundle = {
    ...described?.description,
    description: described?.description.description ?? parts.definition?.description ?? undefined,
    version: newest.version,
  };
  return [
    {
      name: document.name,
      head: newest.name,
      bundle,
      deprecation: deprecationOf(parts, 'olm.channel', document.name),
      entries: [newest, ...older],
    },
  ];
}

function assemble(
  parts: Parts,
  { name, defaultChannel, icon }: PackageDocument,
  catalog: string,
): IndexedPackage {
  const channels = parts.channels.flatMap((channel) => channelFrom(channel, parts));
  const head = parts.bundles.get(
    channels.find((channel) => channel.name === defaultChannel)?.head ?? '',
  )?.head;
  return {
    offer: {
      catalog,
      name,
      catalogTitle: `${catalog}, OLM v1`,
      provider: head?.description.provider?.name,
      platforms: platformsOf(head?.labels),
      deprecation: deprecationOf(parts, 'olm.package'),
      defaultChannel,
      channels,
    },
    icon: icon ?? head?.icon,
    lifecycle: parts.lifecycle,
  };
}
