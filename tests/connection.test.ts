import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { createServer } from 'node:https';
import { connect, createServer as createTcpServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { connect as logIn } from '../src/kubeconfig/connect.ts';
import { selfSigned } from '../src/sandbox/controlPlane/credentials.ts';
import { cookieOf, runHub, spawnHub, startHub } from './support/hub.ts';
import { listen, scratch } from './support/scratch.ts';

const [serving, client] = await Promise.all([selfSigned('server'), selfSigned('a-user')]);

/** An API server that says who it took the caller for. */
async function fakeCluster(statusFor = () => 200) {
  const server = createServer(
    { ...serving, ca: client.cert, requestCert: true, rejectUnauthorized: false },
    (request, response) => {
      const { url, headers, socket } = request;
      const certificate = socket.authorized ? socket.getPeerCertificate().subject?.CN : undefined;
      response.writeHead(statusFor(request), {
        'content-type': 'application/json',
        'set-cookie': 'upstream=1',
      });
      response.end(JSON.stringify({ url, headers, certificate }));
    },
  );
  return `https://127.0.0.1:${await listen(server)}`;
}

function kubeconfig(cluster, user = { token: 't' }, files = {}) {
  const config = {
    'current-context': 'test',
    clusters: [{ name: 'c', cluster: { 'certificate-authority': 'ca.crt', ...cluster } }],
    users: [{ name: 'u', user }],
    contexts: [{ name: 'test', context: { cluster: 'c', user: 'u' } }],
  };
  return join(
    scratch({ '.kube/config': JSON.stringify(config), '.kube/ca.crt': serving.cert, ...files }),
    '.kube/config',
  );
}

async function serve(args, env) {
  const hub = await startHub(args, { env });
  onTestFinished(() => hub.stop());
  const cookie = await cookieOf(hub);
  return (headers) => fetch(`${hub.origin}/api/kubernetes/version`, { headers: { cookie, ...headers } });
}

const plugin = (script) => ({ '.kube/login': `#!${process.execPath}\n${script}` });
const exec = {
  exec: {
    apiVersion: 'client.authentication.k8s.io/v1',
    command: './login',
    env: [{ name: 'WHO', value: 'me' }],
  },
};
const printing = (status) => plugin(`console.log(JSON.stringify({ status: ${status} }))`);

test.each([
  ['a token', { token: 'abc' }, {}, { headers: { authorization: 'Bearer abc' } }],
  [
    'a token file',
    { tokenFile: 'token' },
    { '.kube/token': 'def\n' },
    { headers: { authorization: 'Bearer def' } },
  ],
  [
    'a certificate',
    { 'client-certificate': 'c', 'client-key-data': btoa(client.key) },
    { '.kube/c': client.cert },
    { certificate: 'a-user' },
  ],
  [
    'impersonation',
    { token: 't', as: 'x', 'as-groups': ['a', 'b'] },
    {},
    { headers: { 'impersonate-user': 'x', 'impersonate-group': 'a, b' } },
  ],
  [
    'a token from a plugin',
    exec,
    printing('{ token: process.env.WHO + JSON.parse(process.env.KUBERNETES_EXEC_INFO).kind }'),
    { headers: { authorization: 'Bearer meExecCredential' } },
  ],
  [
    'a certificate from a plugin',
    exec,
    printing(JSON.stringify({ clientCertificateData: client.cert, clientKeyData: client.key })),
    { certificate: 'a-user' },
  ],
])('logs in with %s', async (_what, user, files, seen) => {
  const ask = await serve(['--kubeconfig', kubeconfig({ server: await fakeCluster() }, user, files)]);
  expect(await (await ask()).json()).toMatchObject(seen);
});

test("finds ~/.kube/config, keeps the server's path, and lets no credential cross either way", async () => {
  const HOME = join(kubeconfig({ server: `${await fakeCluster()}/k8s/clusters/c/` }), '../..');
  const ask = await serve([], { HOME, KUBECONFIG: undefined });
  const response = await ask({ authorization: 'Bearer mine', 'impersonate-user': 'root' });
  const { url, headers } = await response.json();
  expect(url).toBe('/k8s/clusters/c/version');
  expect([headers.authorization, headers.cookie, headers['impersonate-user']]).toEqual([
    'Bearer t',
    undefined,
    undefined,
  ]);
  expect(response.headers.get('set-cookie')).toBeNull();
});

/** Leads every tunnel to `server`, and records where it was asked to lead. */
async function fakeProxy(scheme, server) {
  const tunnels = [];
  const join = (socket, greeting) => {
    const onward = connect(Number(new URL(server).port), '127.0.0.1', () => socket.write(greeting));
    for (const end of [socket, onward]) end.on('error', () => end.destroy());
    socket.pipe(onward).pipe(socket);
  };
  const proxy =
    scheme === 'http'
      ? createHttpServer().on('connect', ({ url }, socket) => {
          tunnels.push(url);
          join(socket, 'HTTP/1.1 200 OK\r\n\r\n');
        })
      : createTcpServer(async (socket) => {
          await once(socket, 'data');
          socket.write(Buffer.of(5, 0));
          const [asked] = await once(socket, 'data');
          tunnels.push(`${asked.subarray(5, -2)}:${asked.readUint16BE(asked.length - 2)}`);
          join(socket, Buffer.of(5, 0, 0, 1, 0, 0, 0, 0, 0, 0));
        });
  return { url: `${scheme}://127.0.0.1:${await listen(proxy)}`, tunnels };
}

test('goes through the proxy-url', async () => {
  const server = await fakeCluster();
  const { url, tunnels } = await fakeProxy('http', server);
  const ask = await serve(['--kubeconfig', kubeconfig({ server, 'proxy-url': url })]);
  expect((await ask()).status).toBe(200);
  expect(tunnels).toContain(new URL(server).host);
});

test.each(['http', 'socks5'])('leaves the name to a %s proxy, and keeps its certificates', async (scheme) => {
  const { url, tunnels } = await fakeProxy(scheme, await fakeCluster());
  const file = kubeconfig(
    { server: 'https://cluster.invalid:6443', 'tls-server-name': 'localhost', 'proxy-url': url },
    { 'client-certificate-data': btoa(client.cert), 'client-key-data': btoa(client.key) },
  );
  const ask = await serve(['--kubeconfig', file]);
  expect(await (await ask()).json()).toMatchObject({ certificate: 'a-user' });
  expect(tunnels).toContain('cluster.invalid:6443');
  // A race in the handshake would fail only some connections.
  const replies = await Promise.all(Array.from({ length: 40 }, () => ask()));
  expect(replies.filter(({ ok }) => !ok)).toEqual([]);
});

test("trusts the system's CAs, but only if the kubeconfig names none", async () => {
  const server = await fakeCluster();
  const env = { SSL_CERT_FILE: join(scratch({ cas: serving.cert }), 'cas') };
  const ask = await serve(['--kubeconfig', kubeconfig({ server, 'certificate-authority': null })], env);
  expect((await ask()).status).toBe(200);
  const otherCa = kubeconfig({ server }, undefined, { '.kube/ca.crt': client.cert });
  expect((await runHub(['--no-open', '--kubeconfig', otherCa], { env })).stderr).toContain('is not trusted');
});

test('ends a plugin that still waits when the login is aborted', async () => {
  const pid = join(scratch({ pid: '' }), 'pid');
  const waiting = plugin(
    `require('fs').writeFileSync('${pid}', '' + process.pid); setTimeout(() => {}, 60000)`,
  );
  const stop = new AbortController();
  const login = logIn(
    { kubeconfig: kubeconfig({ server: await fakeCluster() }, exec, waiting) },
    stop.signal,
  );
  await expect.poll(() => readFileSync(pid, 'utf8')).not.toBe('');
  stop.abort();
  await expect(login).rejects.toMatchObject({ name: 'AbortError' });
  await vi.waitFor(() => expect(() => process.kill(Number(readFileSync(pid, 'utf8')), 0)).toThrow(), 30_000);
});

test('runs the plugin once, and once more when its token expires under many requests', async () => {
  let valid = 'Bearer 1';
  const server = await fakeCluster(({ headers }) => (headers.authorization === valid ? 200 : 401));
  const runs = join(scratch({ runs: '' }), 'runs');
  const counting = `const fs = require('fs'); fs.appendFileSync('${runs}', '.'); console.log(JSON.stringify({ status: { token: '' + fs.statSync('${runs}').size } }))`;
  const ask = await serve(['--kubeconfig', kubeconfig({ server }, exec, plugin(counting))]);
  const statuses = async () => [
    ...new Set((await Promise.all([ask(), ask(), ask(), ask()])).map(({ status }) => status)),
  ];
  expect(await statuses()).toEqual([200]);
  valid = 'Bearer 2';
  await expect.poll(statuses).toEqual([200]);
  expect(readFileSync(runs, 'utf8')).toBe('..');
});

test('picks up a new login from the kubeconfig', async () => {
  let valid = 'Bearer old';
  const file = kubeconfig(
    { server: await fakeCluster(({ headers }) => (headers.authorization === valid ? 200 : 401)) },
    { token: 'old' },
  );
  const ask = await serve(['--kubeconfig', file]);
  valid = 'Bearer new';
  writeFileSync(file, readFileSync(file, 'utf8').replace('"old"', '"new"'));
  await expect.poll(async () => (await ask()).status).toBe(200);
});

async function closedPort() {
  const server = createHttpServer();
  const port = await listen(server);
  server.close();
  return `https://127.0.0.1:${port}`;
}

test.each([
  [
    'no kubeconfig',
    async () => join(scratch(), 'absent'),
    /^There is no kubeconfig at .*absent; pass --kubeconfig/,
  ],
  [
    'an unreachable cluster',
    async () => kubeconfig({ server: await closedPort() }),
    /^Cannot reach the cluster .*ECONNREFUSED.*; check/,
  ],
  [
    'refused credentials',
    async () => kubeconfig({ server: await fakeCluster(() => 401) }),
    /^You are not authorised .*; log in again/,
  ],
  [
    'a cluster without OLM',
    async () => kubeconfig({ server: await fakeCluster(() => 404) }),
    /^OLM is not installed .*; install it/,
  ],
  [
    'an untrusted certificate',
    async () => kubeconfig({ server: await fakeCluster(), 'certificate-authority': null }),
    /^The certificate .* is not trusted/,
  ],
  [
    'a proxy that is no URL',
    async () => kubeconfig({ server: await fakeCluster(), 'proxy-url': 'me:secret@proxy' }),
    /^(?!.*secret).* is not an http:/,
  ],
  [
    'a proxy that refuses',
    async () => {
      const proxy = createHttpServer().on('connect', (_request, socket) =>
        socket.end('HTTP/1.1 407 No\r\n\r\n'),
      );
      return kubeconfig({
        server: await fakeCluster(),
        'proxy-url': `http://me:secret@127.0.0.1:${await listen(proxy)}`,
      });
    },
    /^(?!.*secret)Cannot reach the cluster .*407/,
  ],
  [
    'a missing plugin',
    async () => kubeconfig({ server: await fakeCluster() }, exec),
    /credential plugin ".*login" is not installed/,
  ],
])('explains %s in one sentence', async (_what, prepare, sentence) => {
  const { code, stdout, stderr } = await runHub(['--no-open'], { env: { KUBECONFIG: await prepare() } });
  expect({ code, stdout }).toEqual({ code: 1, stdout: '' });
  expect(stderr.trim().split('\n')).toEqual([expect.stringMatching(sentence)]);
});

test('two serve at once with no --port, and stop on Ctrl-C although the cluster no longer answers', async () => {
  const frozen = createServer(
    serving,
    ({ url }, response) => url.endsWith('/v1alpha1') && response.end('{}'),
  );
  const file = kubeconfig({ server: `https://127.0.0.1:${await listen(frozen)}` });
  const hubs = [1, 2].map(() => spawnHub(['--no-open', '--kubeconfig', file]));
  onTestFinished(() => hubs.forEach(({ child }) => child.kill('SIGKILL')));
  const urls = await Promise.all(hubs.map(({ printed }) => printed(/^(http\S+)\n/m)));
  const headers = { cookie: await cookieOf({ url: urls[0] }) };
  const asked = new Promise((resolve) => frozen.on('request', ({ url }) => url === '/version' && resolve()));
  void fetch(new URL('/api/kubernetes/version', urls[0]), { headers }).catch(() => undefined);
  await asked;
  expect(await Promise.all(hubs.map(({ stop }) => stop('SIGINT')))).toMatchObject([{ code: 0 }, { code: 0 }]);
});

test('explains a port that is taken', async () => {
  const server = await fakeCluster();
  const { code, stderr } = await runHub([
    '--no-open',
    '--kubeconfig',
    kubeconfig({ server }),
    '--port',
    new URL(server).port,
  ]);
  expect(code).toBe(1);
  expect(stderr).toMatch(/Port \d+ is in use/);
});
