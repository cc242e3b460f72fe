import { readFileSync, writeFileSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { createServer } from 'node:https';
import { connect } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { selfSigned } from '../src/sandbox/controlPlane/credentials.ts';
import { cookieOf, runHub, startHub } from './support/hub.ts';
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

test('goes through the proxy-url', async () => {
  const server = await fakeCluster();
  const tunnels = [];
  const proxy = createHttpServer().on('connect', (request, socket) => {
    tunnels.push(request.url);
    const onward = connect(Number(new URL(server).port), '127.0.0.1', () =>
      socket.write('HTTP/1.1 200 OK\r\n\r\n'),
    );
    for (const end of [socket, onward]) end.on('error', () => end.destroy());
    socket.pipe(onward).pipe(socket);
  });
  const ask = await serve([
    '--kubeconfig',
    kubeconfig({ server, 'proxy-url': `http://127.0.0.1:${await listen(proxy)}` }),
  ]);
  expect((await ask()).status).toBe(200);
  expect(tunnels).toContain(new URL(server).host);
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
    'a missing plugin',
    async () => kubeconfig({ server: await fakeCluster() }, exec),
    /credential plugin ".*login" is not installed/,
  ],
])('explains %s in one sentence', async (_what, prepare, sentence) => {
  const { code, stdout, stderr } = await runHub(['--no-open'], { env: { KUBECONFIG: await prepare() } });
  expect({ code, stdout }).toEqual({ code: 1, stdout: '' });
  expect(stderr.trim().split('\n')).toEqual([expect.stringMatching(sentence)]);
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
