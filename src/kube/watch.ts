import { parseExact } from '../text/exactJson.ts';
import type { KubeClient } from './client.ts';
import type { KubeObject } from './objects.ts';
import { pause } from './pause.ts';
import { acceptHeader, queryPath, withKind, type Query } from './query.ts';
import { ApiError, expectOk, hasCode, messageOf } from './transport.ts';

export type WatchEvent<T extends KubeObject = KubeObject> =
  | { type: 'listed'; objects: T[] }
  | { type: 'changed' | 'deleted'; object: T }
  /** `code` is the HTTP status, or 0 when there was no answer. A `listed` event follows on recovery. */
  | { type: 'failed'; code: number; message: string };

/** Reports a query's objects and then their changes, until the returned function is called. */
export type Watch = (query: Query, emit: (event: WatchEvent) => void) => () => void;

type ApiEvent =
  | { type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK'; object: KubeObject }
  | { type: 'ERROR'; object: { code: number; message: string } };

// The API server ends each watch after this long, so a longer one is a dead link.
const WATCH_SECONDS = 45;
const STALL_GRACE_SECONDS = 10;
const REFUSED_RETRY_MS = 15_000;
const MAX_LINE_CHARS = 64 * 1024 * 1024;
const MIN_RECONNECT_MS = 500;

/** Yields the JSON of each event of one watch request, until the API server ends it. */
export type OpenChanges = (path: string, query: Query, signal: AbortSignal) => AsyncIterable<string>;

interface Job {
  client: KubeClient;
  open: OpenChanges;
  query: Query;
  emit: (event: WatchEvent) => void;
  stop: AbortSignal;
}

export function watchOver(client: KubeClient, open = changesOverHttp(client)): Watch {
  return (query, emit) => {
    const stop = new AbortController();
    const emitUntilStopped = (event: WatchEvent) => {
      if (!stop.signal.aborted) emit(event);
    };
    void listAndWatch({ client, open, query, emit: emitUntilStopped, stop: stop.signal });
    return () => stop.abort();
  };
}

async function listAndWatch(job: Job): Promise<void> {
  const { emit, stop } = job;
  const stopped = () => stop.aborted;
  let failures = 0;
  while (!stopped()) {
    let listed = false;
    try {
      let version = await listOnce(job);
      listed = true;
      while (!stopped()) {
        const pacing = pause(MIN_RECONNECT_MS, stop);
        version = await followChanges(job, version);
        failures = 0;
        await pacing;
      }
    } catch (error) {
      // An expired version needs a new list. So does a user who may list but not watch: they poll.
      const listIsGood = listed && hasCode(error, 403, 405, 410);
      const code = error instanceof ApiError ? error.code : 0;
      if (!listIsGood) emit({ type: 'failed', code, message: messageOf(error) });
      await pause(retryDelay(error, failures++), stop);
    }
  }
}

/** Apart, so that a watch does not hold on to its first list for as long as it runs. */
async function listOnce({ client, query, emit }: Job): Promise<string> {
  // Version 0 reads the API server's cache instead of etcd; the watch then catches up.
  const { items, resourceVersion } = await client.listWithVersion(query, { resourceVersion: '0' });
  emit({ type: 'listed', objects: items });
  return resourceVersion;
}

function retryDelay(error: unknown, failures: number): number {
  if (error instanceof ApiError && error.retryAfterSeconds) return error.retryAfterSeconds * 1000;
  return hasCode(error, 403, 404, 405) ? REFUSED_RETRY_MS : Math.min(250 * 2 ** failures, 8000);
}

async function followChanges({ open, query, emit, stop }: Job, version: string): Promise<string> {
  const request = new AbortController();
  const abort = () => request.abort();
  const stalled = setTimeout(abort, (WATCH_SECONDS + STALL_GRACE_SECONDS) * 1000);
  stop.addEventListener('abort', abort);
  try {
    const path = queryPath(query, {
      watch: 'true',
      allowWatchBookmarks: 'true',
      resourceVersion: version,
      timeoutSeconds: String(WATCH_SECONDS),
    });
    for await (const line of open(path, query, request.signal)) {
      const event = parseExact(line) as ApiEvent;
      if (event.type === 'ERROR') throw new ApiError(event.object.code, event.object.message);
      version = event.object.metadata.resourceVersion ?? version;
      if (event.type === 'BOOKMARK') continue;
      emit({
        type: event.type === 'DELETED' ? 'deleted' : 'changed',
        object: withKind(query.kind, event.object),
      });
    }
    return version;
  } finally {
    clearTimeout(stalled);
    stop.removeEventListener('abort', abort);
    abort();
  }
}

export function changesOverHttp({ transport }: KubeClient): OpenChanges {
  return async function* (path, query, signal) {
    yield* linesOf(
      await expectOk(transport(path, { headers: { accept: acceptHeader(query, 'object') }, signal })),
    );
  };
}

export const linesOf = (response: Response): AsyncGenerator<string> => linesIn(textOf(response));

async function* textOf({ body }: Response): AsyncGenerator<string> {
  if (!body) return;
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) yield chunk.value;
}

export async function* linesIn(chunks: AsyncIterable<string>): AsyncGenerator<string> {
  let unfinished = '';
  for await (const chunk of chunks) {
    const [first = '', ...rest] = chunk.split('\n');
    const lines = [unfinished + first, ...rest];
    unfinished = lines.pop() ?? '';
    if (unfinished.length > MAX_LINE_CHARS) throw new Error('A line of the reply is longer than 64 MB.');
    yield* lines.filter(Boolean);
  }
  if (unfinished) yield unfinished;
}
