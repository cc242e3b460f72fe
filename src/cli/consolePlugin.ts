import { name } from '../../package.json';
import { switchConsolePlugin } from '../actions/switchConsolePlugin';
import { connect } from '../kubeconfig/connect';
import type { KubeconfigChoice } from '../kubeconfig/load';
import { print } from './terminal';

export async function consolePlugin(options: KubeconfigChoice, action: string): Promise<void> {
  await switchConsolePlugin((await connect(options)).client, name, action === 'enable');
  print(`The console plugin is ${action}d.`);
}
