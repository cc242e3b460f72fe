import compare from 'semver/functions/compare.js';
import valid from 'semver/functions/valid.js';
import { matchesSelector } from '../../kube/labels.ts';
import { nameOf, type LabelSelector } from '../../kube/objects.ts';
import type { ChannelEntry, Package } from '../../model/package.ts';
import { skips } from '../classic/upgradePath.ts';
import { extensionRange } from './range.ts';
import { CATALOG_NAME_LABEL, type ClusterCatalog, type ExtensionSource } from './types.ts';

type Installed = { name: string; version: string };

/** A package as one ClusterCatalog has it. */
export interface Offer extends Package {
  priority: number;
}

export interface Choice extends Offer {
  bundle: ChannelEntry;
}

const MAX_RELEASE_LENGTH = 20;

/** What follows `+` counts as a release if it would be a valid prerelease, and is short. */
function releaseOf(version: string): string | undefined {
  const [, build = ''] = version.split('+');
  return (build.length <= MAX_RELEASE_LENGTH && valid(`0.0.0-${build}`)) || undefined;
}

function compareWithRelease(a = '', b = ''): number {
  const [releaseA, releaseB] = [releaseOf(a), releaseOf(b)];
  return (
    compare(a, b) ||
    (releaseA && releaseB
      ? compare(releaseA, releaseB)
      : Number(Boolean(releaseA)) - Number(Boolean(releaseB)))
  );
}

// Edges name the installed bundle, but staying put goes by its version alone.
const leadsOnFrom = ({ version, replaces, skipRange }: ChannelEntry, installed: Installed) =>
  (valid(installed.version) !== null && compareWithRelease(version, installed.version) === 0) ||
  Boolean(replaces?.includes(installed.name)) ||
  skips(skipRange, installed.version);

const byDeprecation = (a: ChannelEntry, b: ChannelEntry) =>
  Number(Boolean(a.deprecation)) - Number(Boolean(b.deprecation));

/** The bundle that OLM v1 would take next from one catalog: the highest that fits, unless it is deprecated and another is not. */
export function nextBundle(
  { channels }: Package,
  source: ExtensionSource,
  installed?: Installed,
): ChannelEntry | undefined {
  const fits = source.version ? (extensionRange(source.version) ?? (() => false)) : () => true;
  const follows = (entry: ChannelEntry) =>
    !installed || source.upgradeConstraintPolicy === 'SelfCertified' || leadsOnFrom(entry, installed);
  // An edge counts only in a channel that the extension follows.
  return channels
    .filter(({ name }) => !source.channels?.length || source.channels.includes(name))
    .flatMap((channel) => channel.entries)
    .filter((entry) => fits(entry.version ?? '') && follows(entry))
    .sort((a, b) => byDeprecation(a, b) || compareWithRelease(b.version, a.version))[0];
}

/**
 * The best of each catalog's next bundle: one that is not deprecated, then the one of highest priority. Versions
 * are not compared across catalogs, so several can tie, and then OLM v1 takes none.
 */
export function nextChoices(offers: Offer[], source: ExtensionSource, installed?: Installed): Choice[] {
  const byPreference = (a: Choice, b: Choice) => byDeprecation(a.bundle, b.bundle) || b.priority - a.priority;
  const choices = offers
    .flatMap((offer) => {
      const bundle = nextBundle(offer, source, installed);
      return bundle ? [{ ...offer, bundle }] : [];
    })
    .sort(byPreference);
  const [best] = choices;
  return best ? choices.filter((choice) => byPreference(best, choice) === 0) : [];
}

export interface Outlook {
  /** Each bundle that would be installed, one after another. */
  ahead: ChannelEntry[];
  /** What it would choose from after those. Unless that is exactly one, it is stuck there and keeps retrying. */
  last: Choice[];
}

export function outlookOf(offers: Offer[], source: ExtensionSource, installed?: Installed): Outlook {
  const ahead: ChannelEntry[] = [];
  const seen = new Set([installed?.name]);
  let last = nextChoices(offers, source, installed);
  while (last[0] && last.length === 1 && !seen.has(last[0].bundle.name)) {
    const { bundle } = last[0];
    ahead.push(bundle);
    seen.add(bundle.name);
    last = nextChoices(offers, source, { name: bundle.name, version: bundle.version ?? '' });
  }
  return { ahead, last };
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

export const selecting = (catalog: string): LabelSelector => ({
  matchLabels: { [CATALOG_NAME_LABEL]: catalog },
});
