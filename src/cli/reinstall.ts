import { REINSTALL_STEPS } from '../actions/reinstall/plan.ts';
import { proposeReinstall } from '../actions/reinstall/propose.ts';
import { runAction, type ActionOptions } from './runAction.ts';

export async function reinstall(options: ActionOptions, packageName: string): Promise<void> {
  await runAction(options, packageName, async (client) => ({
    ...(await proposeReinstall(client, options.namespace, packageName)),
    stepNames: REINSTALL_STEPS,
  }));
}
