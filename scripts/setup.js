// Brings a checkout up to date, so that `npm start` and `npm test` need nothing before them.
// It runs before any package is installed, and so uses only Node.
import { spawnSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

process.chdir(join(import.meta.dirname, '..'));

const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const filesIn = (folder) => readdirSync(folder, { recursive: true }).map((file) => join(folder, file));

// npm hands its own settings down, and `--global` or `--dry-run` must not reach the commands below.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^npm_config_(global|location|prefix|dry_run|omit)$/i.test(name),
  ),
);

/** Output goes to standard error, because `npm pack --json` and its like own standard output. */
const succeeds = (command) => spawnSync(command, { shell: true, env, stdio: ['ignore', 2, 2] }).status === 0;

function run(title, command) {
  console.error(`${title}…`);
  if (!succeeds(command)) process.exit(1);
}

// npm writes the lock file last when it installs, and then runs this as `prepare`.
const justInstalled = process.env.npm_lifecycle_event === 'prepare' && modified('node_modules/vite') > 0;
if (!justInstalled && modified('package-lock.json') > modified('node_modules/.package-lock.json') + 2000) {
  run('Installing dependencies', 'npm ci --ignore-scripts --include=dev --no-audit --no-fund');
}

const sources = [
  'package.json',
  'package-lock.json',
  'vite.config.ts',
  'console-extensions.json',
  ...['src', 'build', 'public'].flatMap(filesIn),
];
if (Math.max(...sources.map(modified)) > modified('dist/cli/main.js'))
  run('Building', 'npm run --silent build');

if (process.argv.includes('--browser')) {
  const { hasChromium } = await import('./chromium.js');
  const installers = ['npx playwright install --no-shell chromium'];
  // Where Playwright's download cannot be reached, as in many containers, Debian's build will do.
  if (process.getuid?.() === 0)
    installers.push(
      'apt-get update -qq && apt-get install -y -qq --no-install-recommends chromium chromium-headless-shell',
    );
  for (const command of installers) if (!hasChromium()) succeeds(command);
  if (!hasChromium()) {
    console.error('No Chromium could be installed; put it on PATH, or name it in CHROMIUM.');
    process.exit(1);
  }
}
