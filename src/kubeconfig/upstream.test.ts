import { once } from 'node:events';
import { Agent, createServer } from 'node:http';
import { Agent as HttpsAgent } from 'node:https';
import { createServer as createTcpServer } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { listen } from '../../tests/support/scratch.ts';
import { send } from './upstream.ts';

const HASTY = { quietMs: 10, checkMs: 50, longestMs: 60_000 };
const PATIENT = { ...HASTY, checkMs: 20_000 };
const NO_ANSWER = /^The API server at 127\.0\.0\.1:\d+ has not answered for \d+ s/;

async function serving(handler) {
  const server = `http://127.0.0.1:${await listen(createServer(handler))}`;
  const credentials = { agent: new Agent({ keepAlive: true }), headers: {} };
  return (path, patience) => send(server, credentials, path, {}, patience);
}

describe.each([
  ['a TLS handshake', () => new HttpsAgent()],
  ["a proxy's tunnel", (port) => new HttpsAgent({ proxyEnv: { HTTPS_PROXY: `http://127.0.0.1:${port}` } })],
])('%s that is never answered', (_what, agentFor) => {
  async function ask(request, patience?) {
    const mute = createTcpServer();
    const port = await listen(mute);
    const reply = send(
      `https://127.0.0.1:${port}`,
      { agent: agentFor(port), headers: {} },
      '/',
      request,
      patience,
    );
    reply.catch(() => undefined);
    await once(mute, 'connection');
    return { reply };
  }

  test('is given up', async () => expect((await ask({}, HASTY)).reply).rejects.toThrow(NO_ANSWER));

  test('ends when the signal aborts', async () => {
    const stop = new AbortController();
    const { reply } = await ask({ signal: stop.signal });
    stop.abort();
    await expect(reply).rejects.toMatchObject({ name: 'AbortError' });
  });
});

test('gives up on a server that freezes before its reply, or in the middle', async () => {
  const ask = await serving(({ url }, response) => url === '/half' && response.write('half'));
  await expect(ask('/nothing', HASTY)).rejects.toThrow(NO_ANSWER);
  await expect(ask('/half', HASTY).then(text)).rejects.toThrow(NO_ANSWER);
});

test('waits for a slow list while the server is alive, but not for ever', async () => {
  let checks = 0;
  const ask = await serving(async ({ url }, response) => {
    if (url === '/livez') return response.writeHead(403).end(String(++checks));
    if (url === '/lost') return;
    await expect.poll(() => checks).toBeGreaterThan(2);
    response.write('slow ');
    await expect.poll(() => checks).toBeGreaterThan(6);
    response.end('list');
  });
  expect(await ask('/list', PATIENT).then(text)).toBe('slow list');
  await expect(ask('/lost', { ...PATIENT, longestMs: 50 })).rejects.toThrow(NO_ANSWER);
});

test.each([
  ['a quiet watch', '/pods?watch=true', ''],
  ['a reader who takes their time', '/pods', 'x'.repeat(1_000_000)],
])('does not give up on %s', async (_what, path, beginning) => {
  const replies = [];
  const ask = await serving(({ url }, response) => {
    if (url !== '/livez') response.write(beginning);
    replies.push(response);
  });
  const reply = await ask(path, { ...HASTY, quietMs: 200 });
  await sleep(600);
  replies[0].end('end');
  expect(await text(reply)).toBe(`${beginning}end`);
});
