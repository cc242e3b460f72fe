import { SETTLING_MS } from './reader.ts';

/** A part of the catalog that is the same for everyone who may see it. */
export interface Slice<T> {
  key: string;
  /** Changes when its source does. Absent where that cannot be seen. */
  revision?: string;
  /** What is served may be behind the revision, so it is read again from time to time. */
  lags: boolean;
  load: () => Promise<T>;
}

interface Entry<T> {
  content: Promise<T>;
  revision?: string;
  revisedAt: number;
  fetchedAt: number;
  usedAt: number;
}

const MAX_AGE_MS = { settling: 4000, unwatched: 60_000, settled: 300_000 };
const UNUSED_MS = 86_400_000;

/** It serves every user, so whoever reads from it checks the caller's rights first. */
export class CatalogCache<T extends { summaries: unknown[] }> {
  private readonly entries = new Map<string, Entry<T>>();

  read({ key, revision, lags, load }: Slice<T>): Promise<T> {
    const now = Date.now();
    for (const [other, { usedAt }] of this.entries) if (now - usedAt > UNUSED_MS) this.entries.delete(other);
    let entry = this.entries.get(key);
    if (!entry || entry.revision !== revision) {
      entry = {
        content: load(),
        revision,
        revisedAt: entry ? now : now - SETTLING_MS,
        fetchedAt: now,
        usedAt: now,
      };
      this.entries.set(key, entry);
      void this.keep(key, entry, entry.content);
    } else if (lags && now - entry.fetchedAt > maxAge(entry)) {
      entry.fetchedAt = now;
      void this.keep(key, entry, load());
    }
    entry.usedAt = now;
    return entry.content;
  }

  /** Failures and empty slices are cheap to ask for again, and the likeliest to change. */
  private async keep(key: string, entry: Entry<T>, content: Promise<T>): Promise<void> {
    if ((await content.catch(() => undefined))?.summaries.length) entry.content = content;
    else if (this.entries.get(key) === entry) this.entries.delete(key);
  }
}

function maxAge({ revision, revisedAt, fetchedAt }: Entry<unknown>): number {
  if (revision === undefined) return MAX_AGE_MS.unwatched;
  return fetchedAt - revisedAt < SETTLING_MS ? MAX_AGE_MS.settling : MAX_AGE_MS.settled;
}
