import { dequal } from 'dequal';
import pLimit from 'p-limit';
import type { Lookup } from '../kube/lookup.ts';
import { groupBy } from '../text/groupBy.ts';
import type { Question } from './view.ts';

// A browser opens six connections, and the user's clicks need some of them.
const AT_ONCE = 3;
const RETRY_MS = 5000;

/** Fetches and keeps the answers to live views' questions. */
export class Answers {
  private readonly known = new Map<string, { answer: unknown; at: number; failed: boolean }>();
  private readonly loading = new Set<string>();
  private readonly lanes = { routine: pLimit(AT_ONCE), urgent: pLimit(AT_ONCE) };
  private readonly lookup: () => Lookup;
  private readonly onChange: () => void;

  constructor(lookup: () => Lookup, onChange: () => void) {
    this.lookup = lookup;
    this.onChange = onChange;
  }

  get(key: string): unknown {
    return this.known.get(key)?.answer;
  }

  /** Starts on those that have no answer, and with `refresh` on those that have an old one. */
  load(questions: Question[], refresh: boolean): void {
    const due = questions.filter((question) => {
      const known = this.known.get(question.key);
      if (this.loading.has(question.key)) return false;
      if (!known) return true;
      return refresh && Date.now() - known.at > (known.failed ? RETRY_MS : question.maxAgeMs(known.answer));
    });
    for (const { key } of due) this.loading.add(key);
    // A lane reports as one, so that the cause of a failure does not wait for the logs of all the healthy.
    for (const batch of groupBy(due, ({ lane, key }) => lane ?? key).values()) {
      const lookup = this.lookup();
      const reads = batch.map((question) => {
        const read = () => this.read(question, lookup);
        return question.lane ? this.lanes[question.lane](read) : read();
      });
      void Promise.all(reads).then((changes) => changes.includes(true) && this.onChange());
    }
  }

  /** Forgets the others, and does not start on those that still wait. */
  keepOnly(keys: Set<string>): void {
    for (const held of [this.known, this.loading])
      for (const key of held.keys()) if (!keys.has(key)) held.delete(key);
  }

  /** Returns whether the answer is new. */
  private async read({ key, read, otherwise }: Question, lookup: Lookup): Promise<boolean> {
    if (!this.loading.has(key)) return false;
    const { answer, failed } = await read(lookup).then(
      (told) => ({ answer: told, failed: false }),
      () => ({ answer: this.get(key) ?? otherwise, failed: true }),
    );
    const isNew = !dequal(this.get(key), answer);
    this.known.set(key, { answer: isNew ? answer : this.get(key), at: Date.now(), failed });
    this.loading.delete(key);
    return isNew;
  }
}
