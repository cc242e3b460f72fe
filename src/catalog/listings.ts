import { runsOn, USUAL_PLATFORMS } from '../olm/platforms.ts';
import { groupBy } from '../text/groupBy.ts';
import type { PackageSummary } from './summary.ts';

/** A package once, however many catalogs offer it. It speaks for the first of its offers. */
export interface Listing extends PackageSummary {
  offers: PackageSummary[];
}

/** `rank` says how much a catalog's offer is preferred. The order of the packages stays. */
export function listingsOf(packages: PackageSummary[], rank: (offer: PackageSummary) => number): Listing[] {
  return [...groupBy(packages, ({ name }) => name).values()].map((offers) => ({
    ...offers.sort((a, b) => rank(b) - rank(a))[0],
    offers,
  }));
}

export const isForThisCluster = (
  { hidden, platforms = USUAL_PLATFORMS }: PackageSummary,
  ofNodes: string[],
): boolean => !hidden && runsOn(platforms, ofNodes);
