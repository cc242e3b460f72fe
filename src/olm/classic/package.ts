import type { Channel, Package, PackageId } from '../../model/package.ts';
import { platformsOf } from '../bundle/platforms.ts';
import type { ManifestChannel, PackageManifest } from '../types.ts';

export type ClassicPackage = Package & Required<PackageId>;

export const isClassicPackage = <T extends PackageId>(id: T): id is T & Required<PackageId> =>
  id.catalogNamespace !== undefined;

export const packageOfManifest = ({ metadata, status }: PackageManifest): ClassicPackage => ({
  catalogNamespace: status.catalogSourceNamespace,
  catalog: status.catalogSource,
  name: status.packageName,
  catalogTitle: status.catalogSourceDisplayName,
  provider: status.provider?.name,
  platforms: platformsOf(metadata.labels),
  deprecation: status.deprecation,
  defaultChannel: status.defaultChannel,
  channels: status.channels?.map(channelFrom) ?? [],
});

/** Older OLM lists no entries. */
function channelFrom({
  name,
  currentCSV,
  currentCSVDesc: bundle = {},
  entries,
  deprecation,
}: ManifestChannel): Channel {
  const head = entries?.find((entry) => entry.name === currentCSV) ?? {
    name: currentCSV,
    version: bundle.version,
  };
  const older = entries?.filter((entry) => entry !== head) ?? [];
  return { name, deprecation, head: currentCSV, bundle, entries: [head, ...older] };
}
