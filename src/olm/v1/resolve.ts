import rcompare from 'semver/functions/rcompare.js';
import satisfies from 'semver/functions/satisfies.js';
import validRange from 'semver/ranges/valid.js';
import { matchesSelector } from '../../kube/labels';
import { nameOf, type LabelSelector } from '../../kube/objects';
import type { ChannelEntry, PackageManifest } from '../types';
import { skips } from '../upgradePath';
import type { VersionRange } from '../versionRange';
import { CATALOG_NAME_LABEL, type ClusterCatalog, type ExtensionSource } from './types';

/** v1 reads ranges with Masterminds' semver, which is npm's with commas, `!=` and a few more spellings. Undefined if it is none. */
export function extensionRange(range: string): VersionRange | undefined {
  const alternatives = range.split('||').map((alternative) => {
    const text = alternative.replaceAll(',', ' ').replace('=>', '>=').replace('=<', '<=').replace('~>', '~');
    const excluded = [...text.matchAll(/!=\s*(\S+)/g)].map(([, version = '']) => version);
    return { allowed: text.replace(/!=\s*\S+/g, '').trim(), excluded, isEmpty: !text.trim() };
  });
  const isValid = alternatives.every(
    ({ allowed, excluded, isEmpty }) =>
      !isEmpty && [allowed, ...excluded].every((part) => validRange(part) !== null),
  );
  if (!isValid) return undefined;
  return (version) =>
    alternatives.some(
      ({ allowed, excluded }) =>
        satisfies(version, allowed) && !excluded.some((other) => satisfies(version, other)),
    );
}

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
  const all = status.channels.flatMap(({ entries }) => entries ?? []);
  // An edge in any channel counts.
  const successors =
    installed && source.upgradeConstraintPolicy !== 'SelfCertified'
      ? new Set(all.filter((entry) => leadsOnFrom(entry, installed)).map(({ name }) => name))
      : undefined;
  return status.channels
    .filter(({ name }) => !source.channels?.length || source.channels.includes(name))
    .flatMap(({ entries }) => entries ?? [])
    .filter(({ name, version = '' }) => fits(version) && (successors?.has(name) ?? true))
    .sort(
      (a, b) =>
        Number(Boolean(a.deprecation)) - Number(Boolean(b.deprecation)) ||
        rcompare(a.version ?? '', b.version ?? ''),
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
