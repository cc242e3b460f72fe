import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeNumbered, writePrivate } from '../src/cli/files.ts';
import { runHub, spawnHub } from './support/hub.ts';
import { listen, scratch } from './support/scratch.ts';

test.concurrent.for([
  [['uninstall', '--yes', '--accept', '--dry-run'], 'That is a flag'],
  [['uninstall', '--backup', ''], 'It is empty'],
  [['uninstall', '--accept', ','], 'It is empty'],
  [['uninstall', '--accept', 'owned-data,owned'], 'There is no code "owned"'],
  [['reinstall', '--step', ''], 'It is empty'],
  [['reinstall', '--context', ' '], 'It is empty'],
  [['install', '--export', ''], 'It is empty'],
  [['install', '--version', '--dry-run'], 'That is a flag'],
])('%j is refused before any cluster is looked for', async ([[command, ...rest], words], { expect }) => {
  const { code, stderr } = await runHub([command, 'acorn', '-n', 'team', ...rest]);
  expect(stderr).toContain(words);
  expect(code).toBe(1);
});

test('a file is replaced only by force, and is then private too', () => {
  const file = join(scratch(), 'snapshot.json');
  writeFileSync(file, 'old', { mode: 0o644 });
  expect(() => writePrivate(file, 'new')).toThrow('pass --force');
  expect(readFileSync(file, 'utf8')).toBe('old');
  writePrivate(file, 'new', true);
  expect([readFileSync(file, 'utf8'), statSync(file).mode & 0o777]).toEqual(['new', 0o600]);
});

test('a backup is never replaced, but gets a numbered sibling', () => {
  const folder = scratch();
  const written = ['a', 'b', 'c'].map((text) => writeNumbered(join(folder, 'backup.yaml'), text));
  expect(written).toEqual(
    ['backup.yaml', 'backup-2.yaml', 'backup-3.yaml'].map((name) => join(folder, name)),
  );
  expect(written.map((file) => [readFileSync(file, 'utf8'), statSync(file).mode & 0o777])).toEqual(
    ['a', 'b', 'c'].map((text) => [text, 0o600]),
  );
});

/** An API server that says that it has OLM and is alive, and never answers anything else. */
async function stalledCluster() {
  const asked = Promise.withResolvers();
  const server = createServer(({ url }, response) =>
    /^\/(livez|apis\/operators.coreos.com\/v1alpha1)$/.test(url) ? response.end('{}') : asked.resolve(),
  );
  const kubeconfig = join(scratch(), 'kubeconfig');
  const config = {
    'current-context': 'a',
    clusters: [{ name: 'a', cluster: { server: `http://127.0.0.1:${await listen(server)}` } }],
    contexts: [{ name: 'a', context: { cluster: 'a' } }],
  };
  writeFileSync(kubeconfig, JSON.stringify(config));
  return { args: ['-n', 'team', '--kubeconfig', kubeconfig], asked: asked.promise };
}

test.each([['uninstall', 'acorn'], ['doctor']])(
  '%s ends at --timeout and at Ctrl-C while the API server is silent',
  async (...command) => {
    const timed = await runHub([...command, ...(await stalledCluster()).args, '--timeout', '2']);
    expect(timed.stderr).toContain('Timed out');

    const { args, asked } = await stalledCluster();
    const { stop } = spawnHub([...command, ...args]);
    await asked;
    expect((await stop('SIGINT')).stderr).toContain('Stopped');
  },
);
