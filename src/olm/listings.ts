import { groupBy } from '../text/groupBy.ts';
import { fieldOf } from '../text/json.ts';
import type { PackageSummary } from './catalogSummary.ts';
import { runsOn, USUAL_PLATFORMS } from './platforms.ts';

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

/** Either OLM may be absent or closed to the user. Only if classic OLM fails and v1 has nothing is that an error. */
export async function bothOlms(
  classic: Promise<PackageSummary[][]>,
  v1: Promise<PackageSummary[][] | undefined>,
): Promise<PackageSummary[][]> {
  const [first, second] = await Promise.allSettled([classic, v1]);
  const ofV1 = second.status === 'fulfilled' ? second.value : undefined;
  if (first.status === 'fulfilled') return [...first.value, ...(ofV1 ?? [])];
  const isAbsent = fieldOf(first.reason, 'code') === 404;
  if (ofV1 && (isAbsent || ofV1.length > 0)) return ofV1;
  throw isAbsent && second.status === 'rejected' ? second.reason : first.reason;
}
