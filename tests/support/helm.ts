import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import { condaCreateArgs, findConda } from '../../src/sandbox/controlPlane/conda.ts';
import { ROOT } from './shared.ts';

/** From PATH, else from conda-forge. Undefined where neither has it. */
export function findHelm() {
  const prefix = join(ROOT, 'node_modules/.cache/helm');
  const helm = which.sync('helm', { nothrow: true }) ?? join(prefix, 'bin/helm');
  const conda = findConda();
  if (!existsSync(helm) && conda) execFileSync(conda, condaCreateArgs(prefix, ['kubernetes-helm']));
  if (existsSync(helm)) return helm;
  if (process.env.OPERATOR_HUB_SKIP_NOTHING)
    throw new Error('Helm is absent, and CI must not skip its tests.');
  console.warn('Neither helm nor a conda client is on PATH: skipping the tests of the chart.');
}
