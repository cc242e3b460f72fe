import type { Channel, ChannelEntry, PackageManifest } from './types.ts';

/** A name alone is ambiguous: several catalogs may hold the same package. */
export interface PackageId {
  catalogNamespace: string;
  catalog: string;
  name: string;
}

export const idOf = ({ status }: PackageManifest): PackageId => ({
  catalogNamespace: status.catalogSourceNamespace,
  catalog: status.catalogSource,
  name: status.packageName,
});

export const catalogKey = (id: Omit<PackageId, 'name'>): string => `${id.catalogNamespace}/${id.catalog}`;

export const packageKey = (id: PackageId): string => `${catalogKey(id)}/${id.name}`;

/** The named channel, else the default one. */
export function channelOf({ status }: PackageManifest, name?: string | null): Channel | undefined {
  const named = (wanted?: string | null) => status.channels.find((channel) => channel.name === wanted);
  return named(name) ?? named(status.defaultChannel) ?? status.channels[0];
}

/** The head first, then the rest as OLM lists them, newest first. Older OLM lists none. */
export function versionsOf({
  currentCSV,
  currentCSVDesc,
  entries,
}: Channel): [ChannelEntry, ...ChannelEntry[]] {
  const head = entries?.find(({ name }) => name === currentCSV) ?? {
    name: currentCSV,
    version: currentCSVDesc.version,
  };
  return [head, ...(entries ?? []).filter((entry) => entry !== head)];
}

export const titleOf = (packageName: string, bundle?: { displayName?: string }): string =>
  bundle?.displayName?.trim() || packageName;
