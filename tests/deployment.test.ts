import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect as connectTls } from 'node:tls';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { clusterKind, Crds, Deployments, Namespaces } from '../src/kube/kinds.ts';
import { connect } from '../src/kubeconfig/connect.ts';
import { selfSigned } from '../src/sandbox/controlPlane/credentials.ts';
import { object } from './support/fixtures.ts';
import { findHelm } from './support/helm.ts';
import { runHub, startHub, startServer } from './support/hub.ts';
import { scratch } from './support/scratch.ts';
import { ROOT } from './support/shared.ts';

const Consoles = clusterKind('operator.openshift.io/v1', 'Console');
const ConsolePlugins = clusterKind('console.openshift.io/v1', 'ConsolePlugin');
const CHART = join(ROOT, 'charts/operator-hub');
const helmPath = findHelm();

let sandbox, client;

beforeAll(async () => {
  sandbox = await startHub(['sandbox', '--no-olm']);
  ({ client } = await connect(sandbox));
  for (const { apiVersion, kind, plural } of [Consoles, ConsolePlugins]) {
    const [group] = apiVersion.split('/');
    const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
    const spec = {
      group,
      scope: 'Cluster',
      names: { kind, plural },
      versions: [{ name: 'v1', served: true, storage: true, schema }],
    };
    await client.create(Crds, object(Crds, undefined, `${plural}.${group}`, { spec }));
  }
  await vi.waitFor(() => client.list({ kind: ConsolePlugins }), 10_000);
});

afterAll(() => sandbox?.stop());

describe.skipIf(!helmPath)('the chart', () => {
  const helm = (...args) => promisify(execFile)(helmPath, [...args, '--kubeconfig', sandbox.kubeconfig]);
  const oidc =
    'team.url=https://hub.example.com,team.oidc.issuer=https://id.example.com,team.oidc.clientId=hub,team.oidc.clientSecretName=s,team.oidc.caConfigMapName=c';

  test.each([
    ['plugin', 'mode=plugin'],
    ['tokens', 'mode=team'],
    ['oidc', `${oidc},team.tlsSecretName=t,team.ingress.enabled=true`],
  ])('lints, and runs under the restricted Pod Security level: %s', async (namespace, values) => {
    await helm('lint', '--strict', CHART, '--set', values);
    await client.create(
      Namespaces,
      object(Namespaces, undefined, namespace, {
        metadata: { labels: { 'pod-security.kubernetes.io/enforce': 'restricted' } },
      }),
    );
    await helm(
      'install',
      'operator-hub',
      CHART,
      '--namespace',
      namespace,
      '--set',
      values,
      '--timeout',
      '60s',
    );
    const deployment = () => client.find(Deployments, 'operator-hub', namespace);
    await expect.poll(async () => (await deployment()).status.readyReplicas).toBe(2);
    expect((await deployment()).spec.template.spec.automountServiceAccountToken).toBe(false);
    expect(await client.list({ kind: ConsolePlugins })).toHaveLength(namespace === 'plugin' ? 1 : 0);
    await helm('uninstall', 'operator-hub', '--namespace', namespace, '--timeout', '60s');
  });
});

test('switches the plugin on and off, leaving other plugins alone', async () => {
  await client.create(Consoles, object(Consoles, undefined, 'cluster', { spec: { plugins: ['a', 'b'] } }));
  const after = async (action) => {
    expect(await runHub(['console-plugin', action, '--kubeconfig', sandbox.kubeconfig])).toMatchObject({
      code: 0,
    });
    return (await client.find(Consoles, 'cluster')).spec.plugins;
  };
  expect([await after('enable'), await after('enable'), await after('disable')]).toEqual([
    ['a', 'b', 'operator-hub'],
    ['a', 'b', 'operator-hub'],
    ['a', 'b'],
  ]);
});

test('reloads its certificate, counts requests, and stops being ready before it stops serving', async () => {
  const [first, second] = await Promise.all([selfSigned('first'), selfSigned('second')]);
  const folder = scratch(first);
  const server = await startServer(sandbox.kubeconfig, [
    '--mode',
    'plugin',
    '--tls-cert',
    join(folder, 'cert'),
    '--tls-key',
    join(folder, 'key'),
  ]);
  onTestFinished(() => server.stop('SIGKILL'));
  async function servedBy() {
    const socket = connectTls(new URL(server.web).port, '127.0.0.1', { ca: [first.cert, second.cert] });
    await once(socket, 'secureConnect');
    const name = socket.getPeerCertificate().subject.CN;
    socket.write('GET /plugin-manifest.json HTTP/1.0\r\n\r\n');
    await once(socket.resume(), 'close');
    return name;
  }
  const probe = async (path) => (await fetch(server.operations + path)).status;

  expect([await servedBy(), await probe('/healthz'), await probe('/readyz')]).toEqual(['first', 200, 200]);
  for (const [name, content] of Object.entries(second)) writeFileSync(join(folder, name), content);
  await expect.poll(servedBy).toBe('second');
  await expect
    .poll(async () => (await fetch(`${server.operations}/metrics`)).text())
    .toMatch(/operator_hub_request_duration_seconds_count.*status="200"/);

  const ended = server.stop();
  await expect.poll(() => probe('/readyz')).toBe(503);
  expect(await servedBy()).toBe('second');
  expect(await ended).toMatchObject({ code: 0, stderr: '' });
});

test.each([
  [['--kubeconfig', 'config', 'server', '--mode', 'team'], /served on loopback only/],
  [['--host', '0.0.0.0'], /unknown option '--host'/],
  [['server', '--mode', 'team', '--api-server', 'https://127.0.0.1:1'], /Set OPERATOR_HUB_SESSION_SECRET/],
  [['server', '--mode', 'plugin', '--api-server', 'http://127.0.0.1:1'], /https:\/\/ address/],
])('refuses to start with %j', async (args, message) => {
  expect(await runHub(args)).toMatchObject({ code: 1, stderr: expect.stringMatching(message) });
});
