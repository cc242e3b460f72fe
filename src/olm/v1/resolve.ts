import compareBuild from 'semver/functions/compare-build.js';
import { matchesSelector } from '../../kube/labels.ts';
import { nameOf, type LabelSelector } from '../../kube/objects.ts';
import type { ChannelEntry, PackageManifest } from '../types.ts';
import { skips } from '../upgradePath.ts';
import { extensionRange } from './range.ts';
import { CATALOG_NAME_LABEL, type ClusterCatalog, type ExtensionSource } from './types.ts';

type Installed = { name: string; version: string };

const leadsOnFrom = ({ name, v1 }: ChannelEntry, installed: Installed) =>
  name === installed.name ||
  Boolean(v1?.replaces.includes(installed.name)) ||
  skips(v1?.skipRange, installed.version);

/** The bundle that OLM v1 would take next: the highest that fits, and one that is not deprecated before one that is. */
export function nextBundle(
  { status }: PackageManifest,
  source: ExtensionSource,
  installed?: Installed,
): ChannelEntry | undefined {
  const fits = source.version ? (extensionRange(source.version) ?? (() => false)) : () => true;
  // An edge counts only in a channel that the extension follows.
  const entries = status.channels
    .filter(({ name }) => !source.channels?.length || source.channels.includes(name))
    .flatMap((channel) => channel.entries ?? []);
  const successors =
    installed && source.upgradeConstraintPolicy !== 'SelfCertified'
      ? new Set(entries.filter((entry) => leadsOnFrom(entry, installed)).map(({ name }) => name))
      : undefined;
  return entries
    .filter(({ name, version = '' }) => fits(version) && (successors?.has(name) ?? true))
    .sort(
      (a, b) =>
        Number(Boolean(a.deprecation)) - Number(Boolean(b.deprecation)) ||
        compareBuild(b.version ?? '', a.version ?? ''),
    )[0];
}

/** Each upgrade that would follow, one after another. Undefined if nothing fits, not even what is installed. */
export function upgradesAhead(
  manifest: PackageManifest,
  source: ExtensionSource,
  installed: Installed,
): ChannelEntry[] | undefined {
  const ahead: ChannelEntry[] = [];
  let next = nextBundle(manifest, source, installed);
  if (!next) return undefined;
  const seen = new Set([installed.name]);
  while (next && !seen.has(next.name)) {
    ahead.push(next);
    seen.add(next.name);
    next = nextBundle(manifest, source, { name: next.name, version: next.version ?? '' });
  }
  return ahead;
}

/** Those that an extension's selector lets it use, the one of highest priority first. */
export const selectedCatalogs = (
  catalogs: ClusterCatalog[],
  selector: LabelSelector = {},
): ClusterCatalog[] =>
  catalogs
    .filter((catalog) =>
      matchesSelector(selector, { ...catalog.metadata.labels, [CATALOG_NAME_LABEL]: nameOf(catalog) }),
    )
    .sort((a, b) => (b.spec.priority ?? 0) - (a.spec.priority ?? 0));
