import compare from 'semver/functions/compare.js';
import { matchesSelector } from '../../kube/labels.ts';
import { nameOf, trueCondition } from '../../kube/objects.ts';
import { deprecationOf } from '../../olm/bundle/fileCatalog.ts';
import { extensionRange } from '../../olm/v1/range.ts';
import { CATALOG_NAME_LABEL, type ClusterCatalog, type ExtensionSource } from '../../olm/v1/types.ts';
import type { Bundle } from '../catalog/bundle.ts';
import type { CatalogPackage, Entry } from '../catalog/package.ts';

// It shares only the range parsers with the product's prediction, so that a test of one against the other can fail.

type Installed = Pick<Bundle, 'name' | 'version'>;

interface Found {
  catalog: ClusterCatalog;
  bundle: Bundle;
  deprecated: boolean;
}

/** Picks a bundle as operator-controller does, or throws its error. */
export function resolve(
  catalogs: ClusterCatalog[],
  packageIn: (catalog: ClusterCatalog) => CatalogPackage | undefined,
  source: ExtensionSource,
  installed?: Installed,
): Found {
  const all = catalogs
    .filter((catalog) => isSelected(catalog, source) && catalog.spec.availabilityMode !== 'Unavailable')
    .flatMap((catalog) => {
      if (!trueCondition(catalog, 'Serving'))
        throw new Error(
          `error walking catalogs: error getting package "${source.packageName}" from catalog "${nameOf(catalog)}": catalog "${nameOf(catalog)}" is not being served`,
        );
      const pkg = packageIn(catalog);
      const best = pkg && bestIn(pkg, source, installed);
      return best ? [{ catalog, ...best }] : [];
    });
  const found = preferringCurrent(all).sort((a, b) => priorityOf(b) - priorityOf(a));
  const [first, second] = found;
  if (first && (!second || priorityOf(second) < priorityOf(first))) return first;
  throw new Error(failure(found, source, installed));
}

export const isSelected = ({ metadata }: ClusterCatalog, { selector = {} }: ExtensionSource) =>
  matchesSelector(selector, { ...metadata.labels, [CATALOG_NAME_LABEL]: metadata.name });

const priorityOf = ({ catalog }: Found) => catalog.spec.priority ?? 0;

const preferringCurrent = <T extends { deprecated: boolean }>(items: T[]) =>
  items.every(({ deprecated }) => deprecated) ? items : items.filter(({ deprecated }) => !deprecated);

function bestIn(pkg: CatalogPackage, source: ExtensionSource, installed?: Installed) {
  const { version, channels = [], upgradeConstraintPolicy } = source;
  const inRange = version ? extensionRange(version) : () => true;
  if (!inRange) throw new Error(`desired version range "${version ?? ''}" is invalid`);
  const from = upgradeConstraintPolicy === 'SelfCertified' ? undefined : installed;
  const candidates = pkg.channels
    .filter(({ name }) => channels.length === 0 || channels.includes(name))
    .flatMap(({ entries }) => entries)
    .filter((entry) => inRange(entry.bundle.version) && (!from || succeeds(entry, from)))
    .map(({ bundle }) => ({ bundle, deprecated: Boolean(deprecationOf(pkg, 'olm.bundle', bundle.name)) }));
  return preferringCurrent(candidates).sort((a, b) => order(b.bundle, a.bundle))[0];
}

const succeeds = ({ bundle, replaces, skips, skipRange }: Entry, installed: Installed) =>
  [replaces, ...skips].includes(installed.name) ||
  skipRange?.(installed.version) ||
  order(bundle, installed) === 0;

const order = (a: Installed, b: Installed) =>
  compare(a.version, b.version) || compare(release(a), release(b));

/** Build metadata as a version to sort by. It counts as none if it is long, or has a number with a leading zero. */
function release({ version }: Installed): string {
  const build = /\+(.{1,20})$/.exec(version)?.[1];
  return build && !build.split('.').some((part) => /^0\d+$/.test(part)) ? `1.0.0-${build}` : '0.0.0';
}

function failure(found: Found[], { packageName, version, channels }: ExtensionSource, installed?: Installed) {
  const names = found.map(({ catalog }) => nameOf(catalog)).sort();
  return [
    installed && `error upgrading from currently installed version "${installed.version}":`,
    `${names.length > 0 ? 'found bundles' : 'no bundles found'} for package "${packageName}"`,
    version && `matching version "${version}"`,
    channels?.length && `in channels [${channels.join(' ')}]`,
    names.length > 0 && `in multiple catalogs with the same priority [${names.join(' ')}]`,
  ]
    .filter(Boolean)
    .join(' ');
}
