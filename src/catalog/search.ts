import MiniSearch from 'minisearch';
import type { PackageSummary } from './summary.ts';

const BOOST = { title: 6, name: 6, keywords: 1.5, provider: 2, categories: 1, blurb: 1 };
// In nearly every title, so they say nothing about what is wanted.
const FILLER = new Set(['operator', 'operators', 'the', 'for', 'community', 'certified']);
const MAX_QUERY_LENGTH = 100;

const wordsOf = (text: string) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

function meaningfulWords(text: string): string[] {
  const words = wordsOf(text);
  const meaningful = words.filter((word) => !FILLER.has(word));
  return meaningful.length > 0 ? meaningful : words;
}

/** Ranks by how a package is named first, and by its other text second. */
export class CatalogSearch<T extends PackageSummary = PackageSummary> {
  private readonly packages: T[];
  private readonly index: MiniSearch<{ id: number }>;
  private readonly names: string[][] = [];

  constructor(packages: T[]) {
    this.packages = packages;
    this.index = new MiniSearch({
      fields: Object.keys(BOOST),
      tokenize: wordsOf,
      processTerm: (term) => term,
      extractField: ({ id }, field) =>
        field === 'id' ? id : String(packages[id]?.[field as keyof typeof BOOST]),
    });
  }

  /** Indexes a few more packages, so that a page can prepare while idle. Returns whether any are left. */
  prepare(count = Infinity): boolean {
    for (const { name, title } of this.packages.slice(this.names.length, this.names.length + count)) {
      this.index.add({ id: this.names.length });
      this.names.push([name, title].map((text) => meaningfulWords(text).join('')));
    }
    return this.names.length < this.packages.length;
  }

  search(query: string): T[] {
    if (!query.trim()) return this.packages;
    this.prepare();
    const text = query.slice(0, MAX_QUERY_LENGTH);
    const words = meaningfulWords(text);
    const hits = this.index.search(words.join(' '), {
      boost: BOOST,
      combineWith: 'AND',
      prefix: true,
      fuzzy: (word) => this.typosAllowed(word),
    });
    const scores = new Map(hits.map(({ id, score }) => [id as number, score]));
    const squashed = words.join('');
    return this.packages
      .map((found, id) => ({
        found,
        tier: found.name === text.trim().toLowerCase() ? 4 : nameTier(this.names[id] ?? [], squashed),
        score: scores.get(id) ?? 0,
      }))
      .filter(({ tier, score }) => tier > 0 || score > 0)
      .sort((a, b) => b.tier - a.tier || b.score - a.score)
      .map(({ found }) => found);
  }

  /** A word that the catalog knows is taken as meant. Two edits cover a swap of letters. */
  private typosAllowed(word: string): number {
    if (word.length < 4 || this.index.search(word, { prefix: true }).length > 0) return 0;
    return word.length > 4 ? 2 : 1;
  }
}

function nameTier(names: string[], query: string): number {
  if (!query) return 0;
  if (names.includes(query)) return 3;
  if (names.some((name) => name.startsWith(query))) return 2;
  return query.length > 2 && names.some((name) => name.includes(query)) ? 1 : 0;
}
