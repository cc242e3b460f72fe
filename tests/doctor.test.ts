import { once } from 'node:events';
import { mkdirSync, truncateSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { groupOf } from '../src/kube/kinds.ts';
import { toYaml, toYamlStream } from '../src/kube/yaml.ts';
import { runHub, spawnHub } from './support/hub.ts';
import { scratch } from './support/scratch.ts';
import { hasShared, sharedPath } from './support/shared.ts';
import { objectsOf } from './support/states.ts';

function write(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

const asList = (items) => ({ apiVersion: 'v1', items, kind: 'List' });
const doctor = (from, ...more) => runHub(['doctor', '--from', from, ...more]);

test('doctor -n exits 2 for a namespace that does not exist, but not for an empty or hidden one', async () => {
  const server = createServer(({ url }, response) => {
    const asked = url.startsWith('/api/v1/namespaces?') && /empty|hidden/.exec(url)?.[0];
    const items = asked === 'empty' ? [{ metadata: { name: asked } }] : [];
    response.writeHead(asked === 'hidden' ? 403 : 200, { 'content-type': 'application/json' });
    response.end(JSON.stringify({ metadata: {}, items }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const config = {
    'current-context': 'test',
    contexts: [{ name: 'test', context: { cluster: 'test' } }],
    clusters: [{ name: 'test', cluster: { server: `http://127.0.0.1:${server.address().port}` } }],
  };
  const kubeconfig = write(join(scratch(), 'config'), JSON.stringify(config));
  const run = (namespace) => runHub(['doctor', '-n', namespace, '--kubeconfig', kubeconfig]);
  expect(await run('typo')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('typo does not exist'),
  });
  for (const namespace of ['empty', 'hidden'])
    expect((await run(namespace)).stdout).toContain('Operators: 0.');
});

describe.skipIf(!hasShared)('doctor --from', () => {
  test('reads a file however it was saved, and standard input', async () => {
    const objects = objectsOf('wrong-channel-blocks-neighbour');
    const yaml = toYaml(asList(objects));
    const clean = await doctor(sharedPath('states/wrong-channel-blocks-neighbour.json'), '--json');
    expect(clean.code).toBe(1);
    expect(JSON.parse(clean.stdout).findings).toMatchObject([
      {
        code: 'channel-not-found',
        severity: 'error',
        subject: { kind: 'Subscription', namespace: 'fennel-system', name: 'garnet' },
      },
    ]);
    const folder = scratch();
    for (const content of [
      `\ufeff${yaml.replaceAll('\n', '\r\n')}`,
      toYamlStream(objects),
      Buffer.from(`\ufeff${JSON.stringify(asList(objects))}\r\n`, 'utf16le'),
      Buffer.from(`\ufeff${yaml}`, 'utf16le').swap16(),
    ])
      expect(await doctor(write(join(folder, 'state'), content), '--json')).toEqual(clean);
    const piped = spawnHub(['doctor', '--from', '-', '--json']);
    piped.child.stdin.end(yaml);
    expect(await piped.ended).toEqual(clean);
  });

  test('exits 0 without an error, also in the one healthy namespace of a broken cluster', async () => {
    expect((await doctor(sharedPath('states/deprecated.json'))).code).toBe(0);
    expect((await doctor(sharedPath('states/pod-crash-loop.json'), '-n', 'lantern-system')).code).toBe(0);
  });

  test('exits 1 for a warning under --fail-on warning', async () => {
    const exitFor = async (state) =>
      (await doctor(sharedPath(`states/${state}.json`), '--fail-on', 'warning')).code;
    expect([await exitFor('deprecated'), await exitFor('healthy')]).toEqual([1, 0]);
  });

  test('gives no all-clear for a namespace that is not in the file', async () =>
    expect(await doctor(sharedPath('states/healthy.json'), '-n', 'typo')).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining('nothing from namespace typo'),
    }));

  test('does not miss workloads in namespaces that a must-gather did not inspect', async () => {
    const { code, stdout } = await doctor(sharedPath('faults/openshift/must-gather'), '--json');
    const { findings, unchecked } = JSON.parse(stdout);
    expect([code, findings]).toEqual([0, []]);
    expect(unchecked.join()).toMatch(/Deployments in amberly-system and lantern-system/);
  });

  test('reads a must-gather with its logs, whose escapes do not reach the terminal', async () => {
    const root = scratch();
    const folder = join(root, 'quay-io-must-gather');
    const objects = objectsOf('pod-crash-loop');
    for (const found of objects) {
      const { name, namespace } = found.metadata;
      write(
        join(
          folder,
          namespace ? `namespaces/${namespace}` : 'cluster-scoped-resources',
          groupOf(found) || 'core',
          found.kind,
          `${name}.yaml`,
        ),
        toYaml(found),
      );
    }
    const pod = objects.find(
      ({ kind, metadata }) => kind === 'Pod' && metadata.namespace === 'gimlet-system',
    );
    write(
      join(folder, `namespaces/gimlet-system/pods/${pod.metadata.name}/manager/manager/logs/previous.log`),
      '2027-01-04T09:43:29.1Z fatal: \u001b[2Jonly in the log\n',
    );
    write(join(folder, 'etcd_info/members.json'), '{"members": [');
    const { code, stdout } = await doctor(root);
    expect([code, stdout]).toEqual([1, expect.stringMatching(/ERROR crash-loop.*\n.*only in the log/)]);
    expect(stdout).not.toContain('\u001b');
  });

  test('exits 2 and names the cause when it cannot run', async () => {
    const folder = scratch();
    const huge = write(join(folder, 'huge'), '');
    truncateSync(huge, 3e9);
    for (const [args, words] of [
      [
        [write(join(folder, 'cut'), JSON.stringify(asList(objectsOf('healthy'))).slice(0, 50_000))],
        'it is truncated',
      ],
      [
        [
          write(
            join(folder, 'pods'),
            toYaml(asList(objectsOf('healthy').filter(({ kind }) => kind === 'Pod'))),
          ),
        ],
        'holds no OLM objects',
      ],
      [[write(join(folder, 'empty'), '')], 'holds no OLM objects'],
      [[huge], 'limit of 500 MB'],
      [[join(folder, 'absent')], 'cannot be opened'],
      [[huge, '--fix'], 'needs the cluster'],
      [[huge, '--bogus'], 'unknown option'],
    ])
      expect(await doctor(...args)).toMatchObject({
        code: 2,
        stdout: '',
        stderr: expect.stringContaining(words),
      });
    expect(await runHub(['doctor'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('kubeconfig'),
    });
  });
});
