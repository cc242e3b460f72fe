import { hasCode, messageOf } from '../kube/transport.ts';

const RETRY_MS = 500;

/** Works through keys one at a time. A key is queued once however often it is added, and again if it fails. */
export class WorkQueue {
  private readonly work: (key: string) => Promise<void>;
  private readonly report: (line: string) => void;
  private readonly signal: AbortSignal;
  private readonly waiting = new Set<string>();
  private readonly lastError = new Map<string, string>();
  private busy = false;

  constructor(work: (key: string) => Promise<void>, report: (line: string) => void, signal: AbortSignal) {
    this.work = work;
    this.report = report;
    this.signal = signal;
  }

  add(key: string): void {
    this.waiting.add(key);
    if (!this.busy) void this.drain();
  }

  private async drain(): Promise<void> {
    this.busy = true;
    // A Set's iterator also visits what is added while it runs.
    for (const key of this.waiting) {
      this.waiting.delete(key);
      if (!this.signal.aborted) await this.work(key).catch((error: unknown) => this.retry(key, error));
    }
    this.busy = false;
  }

  private retry(key: string, error: unknown): void {
    if (this.signal.aborted) return;
    const message = messageOf(error);
    const repeated = this.lastError.get(key) === message;
    if (!repeated && !hasCode(error, 404, 409)) this.report(`Retrying ${key}: ${message}`);
    this.lastError.set(key, message);
    setTimeout(() => this.add(key), repeated ? 10 * RETRY_MS : RETRY_MS).unref();
  }
}
