import compare from 'semver/functions/compare.js';
import type { Channel, ChannelEntry } from '../../model/package.ts';
import { isVersion, parseVersionRange } from '../bundle/versionRange.ts';

export interface UpgradePath {
  /**
   * `unknown`: the channel is newer, but does not list the installed version. OLM's package server does not
   * show which bundle replaces or skips which, so there may be no way in.
   */
  kind: 'at-head' | 'listed' | 'skip' | 'unknown' | 'none';
  /** The versions ahead, oldest first. OLM may skip some. */
  ahead: ChannelEntry[];
}

export function upgradePath(channel: Channel, csvName: string, version: string): UpgradePath {
  const versions = channel.entries;
  const [head] = versions;
  if (head.name === csvName) return { kind: 'at-head', ahead: [] };
  const position = versions.findIndex(({ name }) => name === csvName);
  if (position > 0) return { kind: 'listed', ahead: versions.slice(0, position).reverse() };
  if (skips(channel.bundle.annotations?.['olm.skipRange'], version)) return { kind: 'skip', ahead: [head] };
  const newer = versions.filter(
    (entry) =>
      entry.version && isVersion(entry.version) && isVersion(version) && compare(entry.version, version) > 0,
  );
  return { kind: newer.length > 0 ? 'unknown' : 'none', ahead: newer.reverse() };
}

export function skips(range: string | undefined, version: string): boolean {
  try {
    return range !== undefined && parseVersionRange(range)(version);
  } catch {
    return false;
  }
}
