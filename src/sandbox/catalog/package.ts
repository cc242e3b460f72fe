import type { ChannelDocument, Deprecation, PackageDocument } from '../../olm/bundle/fileCatalog.ts';
import { parseVersionRange, type VersionRange } from '../../olm/bundle/versionRange.ts';
import type { Bundle } from './bundle.ts';

export interface Entry {
  bundle: Bundle;
  replaces?: string | null;
  skips: string[];
  skipRange?: VersionRange;
}

export interface CatalogChannel {
  name: string;
  /** The head first, then down its `replaces` chain, then the skipped ones. */
  entries: [Entry, ...Entry[]];
}

export interface CatalogPackage extends PackageDocument {
  channels: CatalogChannel[];
  deprecations: Deprecation[];
}

export type Catalog = ReadonlyMap<string, CatalogPackage>;

export interface PackageParts {
  definitions: PackageDocument[];
  channels: ChannelDocument[];
  bundles: Bundle[];
  deprecations: Deprecation[];
}

/** Throws on what OLM's registry would reject. */
export function assemblePackage({
  definitions,
  channels,
  bundles,
  deprecations,
}: PackageParts): CatalogPackage {
  const [definition] = definitions;
  if (!definition) throw new Error('it has no olm.package document');
  if (definitions.length > 1) throw new Error('it has more than one olm.package document');
  if (!channels.some(({ name }) => name === definition.defaultChannel)) {
    throw new Error(`its default channel "${definition.defaultChannel}" does not exist`);
  }
  const bundlesByName = uniquelyNamed(bundles, 'bundle');
  const assembled = [...uniquelyNamed(channels, 'channel').values()].map((channel) =>
    assembleChannel(channel, bundlesByName),
  );
  return { ...definition, deprecations, channels: assembled.sort((a, b) => (a.name < b.name ? -1 : 1)) };
}

function uniquelyNamed<T extends { name: string }>(items: T[], noun: string): Map<string, T> {
  const byName = new Map<string, T>();
  for (const item of items) {
    if (byName.has(item.name)) throw new Error(`${noun} ${item.name} is defined twice`);
    byName.set(item.name, item);
  }
  return byName;
}

function assembleChannel({ name, entries }: ChannelDocument, bundles: Map<string, Bundle>): CatalogChannel {
  const byName = new Map(
    entries.map(({ name: bundleName, replaces, skips, skipRange }): [string, Entry] => {
      const bundle = bundles.get(bundleName);
      if (!bundle) throw new Error(`channel ${name} lists bundle ${bundleName}, which does not exist`);
      return [
        bundleName,
        { bundle, replaces, skips, skipRange: skipRange ? parseVersionRange(skipRange) : undefined },
      ];
    }),
  );
  const superseded = new Set(entries.flatMap(({ replaces, skips }) => [replaces, ...skips]));
  const heads = [...byName.values()].filter(({ bundle }) => !superseded.has(bundle.name));
  const [head] = heads;
  if (!head || heads.length > 1) throw new Error(`channel ${name} has ${heads.length} heads, not one`);
  const chain = new Set([head]);
  for (const entry of chain) {
    const replaced = byName.get(entry.replaces ?? '');
    if (replaced) chain.add(replaced);
  }
  const rest = [...new Set([...chain, ...byName.values()])].slice(1);
  return { name, entries: [head, ...rest] };
}

export const bundlesOf = ({ channels }: CatalogPackage): Bundle[] =>
  channels.flatMap(({ entries }) => entries.map(({ bundle }) => bundle));
