import { catalogKey } from '../model/package.ts';
import type { Listing } from './listings.ts';

export const FACETS = [
  'installed',
  'category',
  'source',
  'provider',
  'capability',
  'mode',
  'feature',
  'edition',
] as const;
export type Facet = (typeof FACETS)[number];
export type Selection = Record<Facet, string[]>;
export type FacetCounts = Record<Facet, Map<string, number>>;

export const perFacet = <T>(make: (facet: Facet) => T) =>
  Object.fromEntries(FACETS.map((facet) => [facet, make(facet)])) as Record<Facet, T>;

function valuesOf(summary: Listing, facet: Facet, isInstalled: (summary: Listing) => boolean): string[] {
  switch (facet) {
    case 'installed':
      return [isInstalled(summary) ? 'yes' : 'no'];
    case 'category':
      return summary.categories;
    case 'source':
      return summary.offers.map(catalogKey);
    case 'edition':
      return summary.editions ?? [];
    case 'mode':
      return summary.modes;
    case 'feature':
      return summary.features;
    default:
      return summary[facet] ? [summary[facet]] : [];
  }
}

/**
 * Values of one facet widen the result, and facets narrow each other. So each value is counted among the
 * packages that pass every other facet.
 */
export function applyFacets(
  packages: Listing[],
  selection: Selection,
  isInstalled: (summary: Listing) => boolean,
): { matches: Listing[]; counts: FacetCounts } {
  const counts = perFacet((facet) => new Map(selection[facet].map((value) => [value, 0])));
  counts.installed.set('yes', 0);
  const active = FACETS.filter((facet) => selection[facet].length > 0);
  const matches: Listing[] = [];
  for (const summary of packages) {
    const failed = active.filter(
      (facet) => !valuesOf(summary, facet, isInstalled).some((value) => selection[facet].includes(value)),
    );
    if (failed.length > 1) continue;
    if (failed.length === 0) matches.push(summary);
    for (const facet of failed.length === 0 ? FACETS : failed) {
      for (const value of valuesOf(summary, facet, isInstalled)) {
        counts[facet].set(value, (counts[facet].get(value) ?? 0) + 1);
      }
    }
  }
  return { matches, counts };
}
