import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { KubeClient } from './client.ts';
import { Pods } from './kinds.ts';
import { watchOver } from './watch.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const pod = (name, resourceVersion) => ({ metadata: { name, resourceVersion } });
const list =
  (resourceVersion, ...items) =>
  () =>
    Response.json({ metadata: { resourceVersion }, items });
const status = (code, headers) => () =>
  Response.json({ message: `status ${code}` }, { status: code, headers });
const silence = (signal) =>
  new Promise((_, reject) => signal.addEventListener('abort', () => reject(new Error('aborted'))));

/** A byte at a time, so that lines and characters are split. */
function stream(...events) {
  const bytes = Buffer.from(events.map((event) => `${JSON.stringify(event)}\n`).join(''));
  return () => new Response(ReadableStream.from([...bytes].map((byte) => Uint8Array.of(byte))));
}

function play(...replies) {
  const [requests, events] = [[], []];
  const client = new KubeClient(async (path, { signal }) => {
    const params = new URL(path, 'http://api').searchParams;
    requests.push(`${params.has('watch') ? 'watch' : 'list'} ${params.get('resourceVersion')}`);
    return (replies.shift() ?? silence)(signal);
  });
  const describe = (event) =>
    `${event.type} ${event.code ?? (event.objects ?? [event.object]).map(({ metadata }) => metadata.name)}`;
  const stop = watchOver(client)({ kind: Pods }, (event) => events.push(describe(event)));
  onTestFinished(stop);
  return { requests, events, stop };
}

test('resumes from the last version, bookmarks included', async () => {
  const changes = stream(
    { type: 'ADDED', object: pod('é', '2') },
    { type: 'DELETED', object: pod('a', '3') },
    { type: 'BOOKMARK', object: pod('', '9') },
  );
  const { requests, events } = play(list('1', pod('a', '1')), changes);
  await vi.advanceTimersByTimeAsync(1000);
  expect(events).toEqual(['listed a', 'changed é', 'deleted a']);
  expect(requests).toEqual(['list 0', 'watch 1', 'watch 9']);
});

test('lists again after 410 Gone, without calling it a failure', async () => {
  const { events } = play(
    list('1'),
    stream({ type: 'ERROR', object: { code: 410 } }),
    list('7', pod('b', '7')),
  );
  await vi.advanceTimersByTimeAsync(1000);
  expect(events).toEqual(['listed ', 'listed b']);
});

test('waits for as long as Retry-After says', async () => {
  const { events } = play(status(429, { 'retry-after': '20' }), list('1'));
  await vi.advanceTimersByTimeAsync(19_000);
  expect(events).toEqual(['failed 429']);
  await vi.advanceTimersByTimeAsync(2000);
  expect(events).toEqual(['failed 429', 'listed ']);
});

test('reports a watch that has gone silent, and recovers', async () => {
  const { events } = play(list('1'), silence, list('2', pod('c', '2')));
  await vi.advanceTimersByTimeAsync(60_000);
  expect(events).toEqual(['listed ', 'failed 0', 'listed c']);
});

test('polls for a user who may list but not watch', async () => {
  const { events } = play(list('1'), status(403), list('2', pod('d', '2')));
  await vi.advanceTimersByTimeAsync(20_000);
  expect(events).toEqual(['listed ', 'listed d']);
});

test('asks for nothing more once stopped', async () => {
  const { requests, events, stop } = play(list('1'));
  await vi.advanceTimersByTimeAsync(100);
  stop();
  await vi.advanceTimersByTimeAsync(120_000);
  expect({ requests, events }).toEqual({ requests: ['list 0', 'watch 1'], events: ['listed '] });
});
