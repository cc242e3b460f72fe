import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Crds, headerOf, Pods } from '../src/kube/kinds.ts';
import { connect } from '../src/kubeconfig/connect.ts';
import { PackageManifests } from '../src/olm/kinds.ts';
import { invent } from '../src/sandbox/catalog/invent.ts';
import { findBinaries } from '../src/sandbox/controlPlane/binaries.ts';
import { cookieOf, runHub, spawnHub, startHub } from './support/hub.ts';
import { scratch } from './support/scratch.ts';

/** Everything that a sandbox makes is in its temporary folder, or names that folder on its command line. */
function traces(folder) {
  const processes = execFileSync('ps', ['-A', '-ww', '-o', 'pid,args'], { encoding: 'utf8' }).split('\n');
  return [...readdirSync(folder), ...processes.filter((line) => line.includes(folder))];
}

test('two sandboxes run at once, and Ctrl-C or SIGTERM leaves nothing behind', async () => {
  const TMPDIR = scratch();
  const catalog = scratch({
    'good/catalog.json': invent({ name: 'good' })
      .map((value) => JSON.stringify(value))
      .join('\n'),
    'bad/catalog.json': '{"sch',
  });
  const hubs = await Promise.all([
    startHub(['sandbox', '--catalog', catalog], { env: { TMPDIR } }),
    startHub(['sandbox', '--no-olm'], { env: { TMPDIR } }),
  ]);
  onTestFinished(() => Promise.all(hubs.map((hub) => hub.stop())));
  const [withOlm, without] = await Promise.all(
    hubs.map(async ({ kubeconfig }) => (await connect({ kubeconfig })).client),
  );

  expect(hubs[0].output.stdout).toMatch(/^KUBECONFIG=\S+\nhttp:\/\/127\.0\.0\.1:\d+\/catalog\?token=\S+\n$/);
  expect(hubs[0].output.stderr).toContain(`Skipped package bad (${join(catalog, 'bad/catalog.json')})`);
  expect((await withOlm.list({ kind: PackageManifests })).map(({ status }) => status)).toMatchObject([
    { packageName: 'good', catalogSource: 'demo', catalogSourceNamespace: 'olm' },
  ]);

  expect(await without.list({ kind: Crds })).toEqual([]);
  await without.create(Pods, {
    ...headerOf(Pods, 'probe', 'default'),
    spec: { containers: [{ name: 'a', image: 'a' }] },
  });
  await expect.poll(async () => (await without.find(Pods, 'probe', 'default')).status.phase).toBe('Running');

  expect(traces(TMPDIR)).toHaveLength(2 + 6);
  expect(await Promise.all([hubs[0].stop('SIGINT'), hubs[1].stop('SIGTERM')])).toMatchObject([
    { code: 0 },
    { code: 0 },
  ]);
  expect(traces(TMPDIR)).toEqual([]);
});

test('leaves nothing behind when stopped while it starts', async () => {
  const TMPDIR = scratch();
  const { child, ended } = spawnHub(['sandbox', '--port', '0', '--no-open'], { env: { TMPDIR } });
  await expect.poll(() => traces(TMPDIR).length).toBeGreaterThanOrEqual(3);
  child.kill('SIGTERM');
  expect(await ended).toMatchObject({ code: 0 });
  expect(traces(TMPDIR)).toEqual([]);
});

test('tries other ports when one is taken, and gives up on an API server that is paused', async () => {
  const TMPDIR = scratch();
  const { etcd } = await findBinaries({ report: console.log, signal: new AbortController().signal });
  // The first time, this takes etcd's port just before etcd starts.
  const thief = `#!${process.execPath}
    const { existsSync, writeFileSync } = require('fs');
    const args = process.argv.slice(2);
    if (existsSync(__filename + '.ran')) process.execve('${etcd}', ['etcd', ...args]);
    writeFileSync(__filename + '.ran', '');
    require('net').createServer().listen(/listen-client-urls=\\S+:(\\d+)/.exec(args.join(' '))[1], '127.0.0.1', () =>
      process.exit(require('child_process').spawnSync('${etcd}', args, { stdio: 'inherit' }).status));`;
  const hub = await startHub(['sandbox', '--no-olm'], {
    env: { TMPDIR, KUBEBUILDER_ASSETS: scratch({ etcd: thief }) },
  });
  onTestFinished(() => hub.stop());
  expect(hub.output.stderr).toContain('Another program took one of the ports');

  const headers = { cookie: await cookieOf(hub) };
  const ask = () => fetch(`${hub.origin}/api/kubernetes/version`, { headers });
  const apiServer = parseInt(traces(TMPDIR).find((line) => line.includes('--etcd-servers')));
  process.kill(apiServer, 'SIGSTOP');
  expect(await (await ask()).json()).toMatchObject({
    code: 504,
    message: expect.stringMatching(/^The API server at \S+ has not answered/),
  });
  process.kill(apiServer, 'SIGCONT');
  expect((await ask()).status).toBe(200);

  process.kill(apiServer, 'SIGSTOP');
  void ask().catch(() => undefined);
  expect(await hub.stop('SIGINT')).toMatchObject({ code: 0 });
  expect(traces(TMPDIR)).toEqual([]);
});

test('takes programs from KUBEBUILDER_ASSETS, and says which one died', async () => {
  const TMPDIR = scratch();
  const KUBEBUILDER_ASSETS = scratch({ etcd: '#!/bin/sh\necho "disk is full" >&2; exit 1' });
  const { code, stderr } = await runHub(['sandbox', '--no-open'], { env: { TMPDIR, KUBEBUILDER_ASSETS } });
  expect(code).toBe(1);
  expect(stderr).toContain('etcd stopped: disk is full');
  expect(traces(TMPDIR)).toEqual([]);
});

test.each([
  ['absent', /does not exist/],
  ['.', /holds no usable package/],
])('refuses the catalog folder "%s"', async (path, message) => {
  const TMPDIR = scratch();
  const { code, stderr } = await runHub(['sandbox', '--no-open', '--catalog', join(scratch(), path)], {
    env: { TMPDIR },
  });
  expect(code).toBe(1);
  expect(stderr).toMatch(message);
  expect(traces(TMPDIR)).toEqual([]);
});
