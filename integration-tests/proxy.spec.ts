import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import WebSocket from 'ws';
import { ConfigMaps, headerOf } from '../src/kube/kinds.ts';
import { cookieOf } from '../tests/support/hub.ts';
import { CATALOG_NAMESPACE } from './support/cluster.ts';
import { expect, hub, status, test, tiles } from './support/test.ts';

const API = '/api/kubernetes/api/v1';
const FOREIGN_ORIGINS = ['https://evil.example', 'http://127.0.0.1:1', 'null'];

let cookie;
test.beforeAll(async () => (cookie = await cookieOf(hub())));

/** Unlike fetch, this sends any header and path as given. */
async function send(path, headers, method = 'GET', body = undefined) {
  const [response] = await once(request(hub().origin, { path, method, headers }).end(body), 'response');
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

function socketStatus(path, headers) {
  const socket = new WebSocket(hub().origin.replace('http', 'ws') + path, { headers });
  return new Promise((resolve) => {
    socket.on('open', () => resolve(101, socket.close()));
    socket.on('unexpected-response', (_request, response) => resolve(response.statusCode));
  });
}

test('swaps the secret for a different, HttpOnly cookie', async () => {
  const { pathname, search, searchParams } = new URL(hub().url);
  const { status, headers } = await send(pathname + search, {});
  expect([status, headers.location]).toEqual([303, '/catalog']);
  expect(headers['set-cookie'][0]).toMatch(/HttpOnly; SameSite=Strict/);
  expect(headers['set-cookie'][0]).not.toContain(searchParams.get('token'));
  expect((await send(`//evil.example/${search}`, {})).headers.location).toBe('/evil.example/');
});

test('refuses every request without the secret', async () => {
  for (const headers of [{}, { cookie: cookie.replace(/=.*/, '=wrong') }]) {
    for (const path of [
      '/',
      '/catalog?token=wrong',
      `${API}/namespaces`,
      '/api/catalog',
      '/api/session',
      '/assets/x.js',
    ]) {
      expect((await send(path, headers)).status, path).toBe(401);
    }
    expect(await socketStatus('/api/watch', headers)).toBe(401);
  }
  expect((await send(`${API}/namespaces`, { cookie })).status).toBe(200);
});

test('refuses a foreign Host, even with the secret', async () => {
  const { port, search } = new URL(hub().url);
  const host = `evil.example:${port}`;
  expect((await send(`${API}/namespaces`, { cookie, host })).status).toBe(403);
  expect((await send(`/${search}`, { host })).status).toBe(403);
  expect(await socketStatus('/api/watch', { cookie, host })).toBe(403);
  expect((await send(`${API}/namespaces`, { cookie, host: `localhost:${port}` })).status).toBe(200);
});

test('refuses writes and sockets from a foreign Origin', async ({ cluster }) => {
  const namespace = await cluster.namespace();
  const write = (origin) =>
    send(
      `${API}/namespaces/${namespace}/configmaps`,
      { cookie, origin, 'content-type': 'application/json' },
      'POST',
      '{"metadata":{"name":"probe"}}',
    );
  for (const origin of FOREIGN_ORIGINS) {
    expect((await write(origin)).status).toBe(403);
    expect(await socketStatus('/api/watch', { cookie, origin })).toBe(403);
  }
  expect(await cluster.client.find(ConfigMaps, 'probe', namespace)).toBeUndefined();
  expect((await write(hub().origin)).status).toBe(201);
  expect(await socketStatus('/api/watch', { cookie, origin: hub().origin })).toBe(101);
});

test('passes no exec, attach, port-forward or proxy subresource', async () => {
  const pod = `${API}/namespaces/default/pods/absent`;
  for (const tail of ['exec?command=id', 'attach', 'portforward', 'proxy/', '%65xec', 'log/../exec']) {
    for (const method of ['GET', 'POST'])
      expect((await send(`${pod}/${tail}`, { cookie }, method)).status, tail).toBe(403);
    expect(await socketStatus(`${pod}/${tail}`, { cookie })).toBe(403);
  }
  expect((await send(`${pod}/log`, { cookie })).status).toBe(404);
});

test('the page has a strict Content-Security-Policy', async () => {
  const policy = (await send('/catalog', { cookie })).headers['content-security-policy'];
  expect(policy.split(';')).toEqual(
    expect.arrayContaining(["default-src 'none'", "script-src 'self'", "frame-ancestors 'none'"]),
  );
  expect(policy).not.toContain('unsafe');
});

test('an SVG icon runs no script, even opened by itself', async ({ page }) => {
  for (const path of [
    `/api/icon/${CATALOG_NAMESPACE}/hostile`,
    `/api/kubernetes/apis/packages.operators.coreos.com/v1/namespaces/${CATALOG_NAMESPACE}/packagemanifests/hostile/icon`,
  ]) {
    const response = await page.goto(path);
    expect(await response.text()).toContain('<script>');
    expect(await page.evaluate('window.attacked')).toBeUndefined();
  }
});

test("all of a tab's watches share one connection", async ({ page, cluster }) => {
  const namespace = await cluster.namespaceWithGroup();
  await cluster.subscribe(namespace, 'beech');
  const connections = [];
  page.on('websocket', (socket) => connections.push(new URL(socket.url()).pathname));
  page.on('request', (sent) => sent.url().includes('watch=') && connections.push(sent.url()));
  await page.goto('/catalog');
  await expect(tiles(page).first()).toBeVisible();
  await page.getByRole('link', { name: 'Installed', exact: true }).click();
  await page.getByRole('row', { name: namespace }).getByRole('link').click();
  await expect(status(page)).toHaveText('Ready');
  expect(connections).toEqual(['/api/watch']);
});

test('a reader that falls far behind is dropped, not buffered for', async ({ cluster }) => {
  const CHANGES = 40;
  const namespace = await cluster.namespaceWithGroup();
  const bulky = await cluster.client.create(ConfigMaps, {
    ...headerOf(ConfigMaps, 'bulky', namespace),
    data: { bulk: 'x'.repeat(1_000_000) },
  });
  const { origin } = hub();
  const socket = new WebSocket(`${origin.replace('http', 'ws')}/api/watch`, { headers: { cookie, origin } });
  await once(socket, 'open');
  socket.send(JSON.stringify({ id: 1, query: { kind: ConfigMaps, namespace, name: 'bulky' } }));
  await once(socket, 'message');
  socket.pause();
  for (let change = 0; change < CHANGES; change++)
    await cluster.client.patch(ConfigMaps, bulky, { data: { change: String(change) } });

  let received = 0;
  socket.on('message', () => received++).resume();
  await expect.poll(() => socket.readyState).toBe(WebSocket.CLOSED);
  expect(received).toBeLessThan(CHANGES);
});
