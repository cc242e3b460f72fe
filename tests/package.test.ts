import { execFileSync } from 'node:child_process';
import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { cookieOf, startHub } from './support/hub.ts';
import { scratch } from './support/scratch.ts';
import { ROOT } from './support/shared.ts';

const run = (cwd, program, ...args) =>
  execFileSync(program, args, { cwd, encoding: 'utf8', stdio: 'pipe' }).trim();

function tarball() {
  const folder = scratch();
  return join(
    folder,
    run(ROOT, 'npm', 'pack', '--silent', '--ignore-scripts', '--pack-destination', folder).split('\n').at(-1),
  );
}

/** A repository of the files as they are now, committed or not. */
function gitUrl() {
  const folder = scratch();
  const files = run(ROOT, 'git', 'ls-files', '--cached', '--others', '--exclude-standard').split('\n');
  for (const file of files.filter((path) => existsSync(join(ROOT, path))))
    cpSync(join(ROOT, file), join(folder, file));
  run(folder, 'git', 'init', '--quiet');
  run(folder, 'git', 'add', '.');
  run(
    folder,
    'git',
    '-c',
    'user.name=test',
    '-c',
    'user.email=test@example.com',
    '-c',
    'commit.gpgsign=false',
    'commit',
    '--quiet',
    '--message',
    'test',
  );
  return `git+file://${folder}`;
}

test.for([
  ['the tarball', tarball],
  ['a git URL', gitUrl],
])('works outside the checkout, installed from %s', { timeout: 300_000 }, async ([, source], { skip }) => {
  skip(source === gitUrl && !existsSync(join(ROOT, '.git')), 'this is not a git checkout');
  const project = scratch({ 'package.json': '{}' });
  run(project, 'npm', 'install', '--prefer-offline', '--no-audit', source());
  const hub = await startHub(['sandbox'], {
    command: [join(project, 'node_modules/.bin/operator-hub')],
    cwd: project,
  });
  onTestFinished(() => hub.stop());
  const headers = { cookie: await cookieOf(hub) };
  const page = await (await fetch(`${hub.origin}/catalog`, { headers })).text();
  expect((await fetch(hub.origin + /src="([^"]+\.js)"/.exec(page)[1], { headers })).status).toBe(200);
  expect((await (await fetch(`${hub.origin}/api/catalog`, { headers })).json()).length).toBeGreaterThan(24);
});
