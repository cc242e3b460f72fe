import type { InstallMode } from '../model/bundle.ts';
import { channelOf, packageKey, titleOf, type Package, type PackageId } from '../model/package.ts';
import { looseList } from '../olm/bundle/annotations.ts';
import { editionsOf, featuresOf, type Feature } from '../olm/bundle/features.ts';
import { supportedModes } from '../olm/bundle/installModes.ts';
import { USUAL_PLATFORMS } from '../olm/bundle/platforms.ts';
import { apisOf } from '../olm/classic/csv.ts';
import { fieldOf } from '../text/json.ts';

/** What a tile shows, and what search and facets read. */
export interface PackageSummary extends PackageId {
  title: string;
  source: string;
  provider: string;
  version: string;
  blurb: string;
  keywords: string;
  categories: string[];
  capability: string;
  modes: InstallMode[];
  features: Feature[];
  deprecated?: true;
  /** The OpenShift editions that include it, or `separate`. */
  editions?: string[];
  /** As `arch.arm64` and `os.linux`. Absent for the usual, which is Linux on amd64. */
  platforms?: string[];
  /** It is not meant to be installed by itself. */
  hidden?: true;
}

const BLURB_LENGTH = 150;
const KEYWORDS_LENGTH = 200;

export function summarize(offer: Package): PackageSummary {
  const { catalogNamespace, catalog, name, platforms } = offer;
  const bundle = channelOf(offer)?.bundle ?? {};
  const annotations = bundle.annotations ?? {};
  const keywords = new Set([...(bundle.keywords ?? []), ...apisOf(bundle, 'owned').map(({ kind }) => kind)]);
  const editions = editionsOf(annotations);
  const isHidden =
    !offer.defaultChannel || annotations['operators.operatorframework.io/operator-type'] === 'non-standalone';
  return {
    catalogNamespace,
    catalog,
    name,
    title: titleOf(name, bundle),
    source: offer.catalogTitle || catalog,
    provider: offer.provider?.trim() ?? '',
    version: bundle.version ?? '',
    blurb: shorten(plainText(annotations.description || bundle.description || ''), BLURB_LENGTH, '…'),
    keywords: shorten([...keywords].join(' '), KEYWORDS_LENGTH, ''),
    categories: [...new Set(looseList(annotations.categories))],
    capability: annotations.capabilities?.trim() ?? '',
    modes: supportedModes(bundle),
    features: featuresOf(annotations),
    ...(offer.deprecation && { deprecated: true }),
    ...(editions.length > 0 && { editions }),
    ...(platforms.join() !== USUAL_PLATFORMS.join() && { platforms }),
    ...(isHidden && { hidden: true }),
  };
}

function plainText(markdown: string): string {
  return markdown
    .slice(0, 2000)
    .replace(/^\s*#.*\n(?=\s*\S)/gm, '')
    .replace(/!\[[^\]]*\]\([^)]*\)|<[^>]*>/g, '')
    .replace(/\[([^\]]*)\]\([^)]*\)/g, '$1')
    .replace(/[*`#]|\b_+|_+\b|[-=]{3,}/g, '')
    .replace(/\s+/g, ' ')
    .trim();
}

function shorten(text: string, length: number, ending: string): string {
  return text.length <= length ? text : text.slice(0, length).replace(/\s+\S*$/, '') + ending;
}

const alphabetical = new Intl.Collator('en', { sensitivity: 'base', numeric: true, ignorePunctuation: true });

export const byTitle = (a: { title: string }, b: { title: string }): number =>
  alphabetical.compare(a.title, b.title);

/** One list in title order, each package of each catalog once. */
export const joinCatalogs = (parts: PackageSummary[][]): PackageSummary[] =>
  [...new Map(parts.flat().map((summary) => [packageKey(summary), summary])).values()].sort(
    (a, b) => byTitle(a, b) || alphabetical.compare(packageKey(a), packageKey(b)),
  );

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
