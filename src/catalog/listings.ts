import type { Installation } from '../model/installation.ts';
import { catalogKey } from '../model/package.ts';
import { runsOn, USUAL_PLATFORMS } from '../olm/bundle/platforms.ts';
import { isClassicPackage } from '../olm/classic/package.ts';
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

/** An extension does not say which catalog it came from, so its OLM stands for any of them. */
export const originOf = ({
  olm,
  catalog = olm,
  packageName,
}: Partial<Pick<Installation, 'olm' | 'catalog' | 'packageName'>>): string => [catalog, packageName].join();

/** The offer that is installed comes first, then classic OLM's, then that of the catalog of highest priority. */
export const ranking =
  (origins: string[], priorities: Record<string, number>) =>
  (offer: PackageSummary): number => {
    const [isClassic, key] = [isClassicPackage(offer), catalogKey(offer)];
    const isInstalled = origins.includes(
      originOf({ olm: 'v1', catalog: isClassic ? key : undefined, packageName: offer.name }),
    );
    return Number(isInstalled) * 2 ** 34 + Number(isClassic) * 2 ** 33 + (priorities[key] ?? 0);
  };

export const isForThisCluster = (
  { hidden, platforms = USUAL_PLATFORMS }: PackageSummary,
  ofNodes: string[],
): boolean => !hidden && runsOn(platforms, ofNodes);
