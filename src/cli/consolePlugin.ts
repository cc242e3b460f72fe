import { name } from '../../package.json';
import { switchConsolePlugin } from '../actions/switchConsolePlugin.ts';
import { connect } from '../kubeconfig/connect.ts';
import type { KubeconfigChoice } from '../kubeconfig/load.ts';
import { print } from './terminal.ts';

export async function consolePlugin(options: KubeconfigChoice, action: string): Promise<void> {
  await switchConsolePlugin((await connect(options)).client, name, action === 'enable');
  print(`The console plugin is ${action}d.`);
}
