import type { BundleDescription } from './bundle.ts';
import { sourceKey } from './source.ts';

/** A name alone is ambiguous: several catalogs may hold the same package. */
export interface PackageId {
  /** OLM v1's catalogs have none. */
  catalogNamespace?: string;
  catalog: string;
  name: string;
}

export interface Deprecatable {
  deprecation?: { message: string };
}

/** Why a bundle's OLM cannot install it. */
export type Obstacle = 'dependencies' | 'api-services' | 'not-all-namespaces' | 'no-single-namespace';

/** One bundle of a channel. Classic OLM's package server tells no edges. */
export interface ChannelEntry extends Deprecatable {
  name: string;
  version?: string;
  /** The bundles that it replaces or skips. */
  replaces?: string[];
  skipRange?: string;
  obstacles?: Obstacle[];
}

export interface Channel extends Deprecatable {
  name: string;
  /** The name of the latest bundle. */
  head: string;
  /** What the head says of itself. */
  bundle: BundleDescription;
  /** The head first, then the rest, newest first. */
  entries: [ChannelEntry, ...ChannelEntry[]];
}

/** A package as one catalog offers it, of either OLM. */
export interface Package extends PackageId, Deprecatable {
  catalogTitle?: string;
  provider?: string;
  /** As `arch.arm64` and `os.linux`. */
  platforms: string[];
  defaultChannel?: string;
  channels: Channel[];
}

export const catalogKey = (id: Omit<PackageId, 'name'>): string =>
  sourceKey({ namespace: id.catalogNamespace, name: id.catalog });

export const packageKey = (id: PackageId): string => `${catalogKey(id)}/${id.name}`;

/** The named channel. Without a name, the default one. */
export const findChannel = (offer: Package | null | undefined, name?: string | null): Channel | undefined =>
  offer?.channels.find((channel) => channel.name === (name || offer.defaultChannel));

/** The named channel, else the default one, else any. */
export const channelOf = (offer: Package, name?: string | null): Channel | undefined =>
  findChannel(offer, name) ?? findChannel(offer) ?? offer.channels[0];

/** The catalog's most specific word on a bundle: on itself, its channel, or the package. */
export const deprecationIn = (offer: Package, channel?: Channel, entry?: ChannelEntry): string | undefined =>
  (entry?.deprecation ?? channel?.deprecation ?? offer.deprecation)?.message;

export const titleOf = (packageName: string, bundle?: { displayName?: string }): string =>
  bundle?.displayName?.trim() || packageName;
