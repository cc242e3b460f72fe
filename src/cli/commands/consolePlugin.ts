import { name } from '../../../package.json' with { type: 'json' };
import { connect } from '../../kubeconfig/connect.ts';
import type { KubeconfigChoice } from '../../kubeconfig/load.ts';
import { clusterOver } from '../cluster.ts';
import { newOutcome } from '../progress.ts';
import { perform } from '../runAction.ts';
import { print, untilInterrupted } from '../terminal.ts';

const TIMEOUT_MS = 60_000;

/** The chart's hooks run this, so it asks nothing. */
export async function consolePlugin(options: KubeconfigChoice, action: string): Promise<void> {
  const cluster = clusterOver((await connect(options)).client);
  const request = { action: 'switch-plugin', plugin: name, enabled: action === 'enable' } as const;
  await perform(
    cluster,
    request,
    { timeout: TIMEOUT_MS, yes: true, accept: ['gitops'] },
    newOutcome(),
    untilInterrupted(),
  );
  print(`The console plugin is ${action}d.`);
}
