#!/usr/bin/env node
import { Argument, Command, InvalidArgumentError, Option } from 'commander';
import { description, version } from '../../package.json';
import { messageOf } from '../kube/transport';
import '../text/english';
import { report } from './terminal';

function port(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65535)
    throw new InvalidArgumentError('Give a number from 0 to 65535.');
  return Number(text);
}

const withCluster = (command: Command) =>
  command
    .option('--kubeconfig <file>', 'the kubeconfig (default: $KUBECONFIG, else ~/.kube/config)')
    .option('--context <name>', "the context (default: the kubeconfig's current one)");

const withPages = (command: Command) =>
  command
    .option('--port <number>', 'the loopback port; 0 picks a free one (default: 8642 if it is free)', port)
    .option('--no-open', 'do not open a browser');

/** Each command's code loads only when it runs. Options may also stand before the command's name. */
function run(load: () => Promise<(options: never, ...args: string[]) => Promise<void>>) {
  return async function (this: Command) {
    const given = Object.entries(program.opts()).filter(
      ([name]) => program.getOptionValueSource(name) === 'cli',
    );
    const options = { ...this.opts(), ...Object.fromEntries(given) };
    await (
      await load()
    )(options as never, ...this.args);
  };
}

const program = new Command('operator-hub')
  .description(description)
  .version(version)
  .enablePositionalOptions();

withPages(withCluster(program)).action(run(async () => (await import('./serve')).serve));

withPages(program.command('sandbox'))
  .description('serve a throwaway local cluster with a stand-in for OLM')
  .option('--catalog <dir>', 'a file-based catalog in JSON or YAML (default: invented operators)')
  .option('--no-olm', 'leave OLM out, so that real OLM can run against this cluster')
  .action(run(async () => (await import('./sandbox')).sandbox));

program
  .command('server')
  .description('serve many users from inside a cluster, each with their own token')
  .addOption(
    new Option('--mode <mode>', 'as a console plugin, or standalone')
      .choices(['plugin', 'team'])
      .makeOptionMandatory(),
  )
  .option('--host <address>', 'where to listen (default: every address)')
  .option('--port <number>', 'the port for users', port, 8443)
  .option('--operations-port <number>', 'the port for /healthz, /readyz and /metrics', port, 9090)
  .option('--api-server <url>', "the API server (default: this pod's)")
  .option('--api-ca <file>', "the API server's CA")
  .option('--tls-cert <file>', 'the serving certificate; reloaded when it changes')
  .option('--tls-key <file>', 'its key')
  .option('--cluster-name <name>', 'shown in the masthead', '')
  .option('--url <url>', 'where users reach it; needed for OIDC')
  .option('--oidc-issuer <url>', 'offer a login through this issuer')
  .option('--oidc-client-id <id>', 'the client whose ID tokens the API server accepts')
  .option('--oidc-scopes <scopes>', 'the scopes to ask for', 'openid profile email')
  .action(run(async () => (await import('./server')).server));

withCluster(program.command('console-plugin'))
  .description("switch the plugin on or off in OpenShift's console, leaving other plugins as they are")
  .addArgument(new Argument('<action>').choices(['enable', 'disable']))
  .action(run(async () => (await import('./consolePlugin')).consolePlugin));

try {
  await program.parseAsync();
} catch (error) {
  report(messageOf(error));
  process.exitCode = 1;
}
// Kept-alive connections and watches would hold the process open.
process.stdout.write('', () => process.exit());
