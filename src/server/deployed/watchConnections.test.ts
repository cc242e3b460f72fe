import { once } from 'node:events';
import { createServer } from 'node:http2';
import { text } from 'node:stream/consumers';
import { createSecureContext } from 'node:tls';
import { expect, onTestFinished, test } from 'vitest';
import { WatchConnections } from './watchConnections.ts';

async function apiServer() {
  const sessions = [];
  const server = createServer(
    { settings: { maxConcurrentStreams: 100 } },
    ({ url, headers, stream }, reply) => {
      stream.on('error', () => undefined);
      reply.writeHead(headers.authorization ? 200 : 401).write(`${url} as ${headers.authorization}`);
      if (url.endsWith('/ends')) reply.end();
    },
  ).on('session', (session) => sessions.push(session));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void [sessions.forEach((session) => session.destroy()), server.close()]);
  const url = new URL(`http://127.0.0.1:${server.address().port}/prefix/`);
  const connections = new WatchConnections(url, createSecureContext());
  const open = (path, authorization, stop = new AbortController()) =>
    connections.open(path, authorization ? { authorization } : {}, stop.signal);
  return { sessions, open };
}

test('many watches share few connections, each as its own user', async () => {
  const { sessions, open } = await apiServer();
  const bodies = await Promise.all(Array.from({ length: 250 }, (_, user) => open('/pods', `user-${user}`)));
  expect(String(await once(bodies[249], 'data'))).toBe('/prefix/pods as user-249');
  expect(sessions).toHaveLength(3);
  expect(await open('/pods')).toBeUndefined();
});

test('a watch that is stopped, unread or after its end, disturbs no other', async () => {
  const { sessions, open } = await apiServer();
  const stop = new AbortController();
  const unread = await open('/pods', 'a', stop);
  for await (const chunk of await open('/ends', 'a', stop)) expect(String(chunk)).toBe('/prefix/ends as a');
  stop.abort();
  expect(unread.destroyed).toBe(true);
  expect(await text(await open('/ends', 'b'))).toBe('/prefix/ends as b');
  expect(sessions).toHaveLength(1);
});

test('a lost connection is replaced', async () => {
  const { sessions, open } = await apiServer();
  const body = await open('/pods', 'a');
  sessions[0].destroy();
  await text(body).catch(() => undefined);
  await expect.poll(async () => text(await open('/ends', 'a'))).toBe('/prefix/ends as a');
  expect(sessions).toHaveLength(2);
});
