import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { copyFile, mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import envPaths from 'env-paths';
import which from 'which';
import { messageOf } from '../../kube/transport.ts';
import { condaCreateArgs, findConda } from './conda.ts';
import { downloadRelease, KUBERNETES_VERSION } from './releases.ts';
import type { Setup } from './setup.ts';

const PROGRAMS = ['etcd', 'kube-apiserver', 'kube-controller-manager'] as const;
type Program = (typeof PROGRAMS)[number];
export type Binaries = Record<Program, string>;

/** From KUBEBUILDER_ASSETS or PATH, else from the cache, which is filled on first use. */
export async function findBinaries(setup: Setup): Promise<Binaries> {
  const cache = join(envPaths('operator-hub', { suffix: '' }).cache, `kubernetes-${KUBERNETES_VERSION}`);
  const path = [process.env.KUBEBUILDER_ASSETS, process.env.PATH].filter(Boolean).join(delimiter);
  const binaries = Object.fromEntries(
    PROGRAMS.map((program) => [
      program,
      which.sync(program, { path, nothrow: true }) ?? join(cache, program),
    ]),
  ) as Binaries;
  const missing = PROGRAMS.filter((program) => !existsSync(binaries[program]));
  if (missing.length > 0) await fillCache(cache, missing, setup);
  return binaries;
}

async function fillCache(cache: string, programs: Program[], setup: Setup): Promise<void> {
  await mkdir(cache, { recursive: true });
  // Renaming from here keeps half-written files out of the cache, also when two sandboxes start at once.
  const staging = await mkdtemp(join(cache, 'partial-'));
  try {
    if (!(await installFromConda(programs, staging, setup))) {
      for (const program of programs) await downloadRelease(program, staging, setup);
    }
    for (const program of programs) await rename(join(staging, program), join(cache, program));
    setup.report(`Cached in ${cache}`);
  } catch (cause) {
    throw new Error(
      `Could not get ${programs.join(', ')} (${messageOf(cause)}); put them on PATH or in KUBEBUILDER_ASSETS, or install micromamba.`,
      { cause },
    );
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}

async function installFromConda(
  programs: Program[],
  staging: string,
  { report, signal }: Setup,
): Promise<boolean> {
  const conda = findConda();
  if (!conda) return false;
  const packages = [
    ...new Set(
      programs.map((name) => (name === 'etcd' ? 'etcd' : `kubernetes-server=${KUBERNETES_VERSION}`)),
    ),
  ];
  const prefix = join(staging, 'environment');
  report(`Installing ${packages.join(' and ')} from conda-forge with ${conda}, once…`);
  const started = Date.now();
  const ticker = setInterval(
    () => report(`  still installing, ${Math.round((Date.now() - started) / 1000)} s`),
    5000,
  );
  try {
    await promisify(execFile)(conda, condaCreateArgs(prefix, packages), { signal });
    for (const program of programs) await copyFile(join(prefix, 'bin', program), join(staging, program));
    return true;
  } catch (error) {
    signal.throwIfAborted();
    report(`${conda} failed: ${messageOf(error).trim().split('\n').at(-1) ?? ''}`);
    return false;
  } finally {
    clearInterval(ticker);
  }
}
