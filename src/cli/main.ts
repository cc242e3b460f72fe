#!/usr/bin/env node
import { Argument, Command, Option } from 'commander';
import { description, version } from '../../package.json' with { type: 'json' };
import type { StepName } from '../engine/plan.ts';
import { messageOf } from '../kube/transport.ts';
import { outliveReaders, report } from './terminal.ts';
import { commaList, concernCodes, duration, port, refuseAccidentalValues, stepOf } from './values.ts';
import '../text/english.ts';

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

let failureCode = 1;

const program = new Command('operator-hub')
  .description(description)
  .version(version)
  .enablePositionalOptions();

withPages(withCluster(program)).action(run(async () => (await import('./commands/serve.ts')).serve));

const onOperator = (name: string, description: string) =>
  withCluster(
    program
      .command(name)
      .description(description)
      .argument('<package>')
      .requiredOption('-n, --namespace <name>', "the operator's namespace"),
  );

const action = (name: string, description: string, steps: StepName[]) =>
  withPlan(onOperator(name, description).option('--step <name>', 'run only this step', stepOf(steps)));

const FORCE = 'replace files that exist';

const withPlan = (command: Command) =>
  command
    .option('--dry-run', 'show the plan and what speaks against it, and change nothing')
    .option('--json', 'print the result as JSON')
    .addOption(
      new Option('--timeout <time>', 'give up after this long').argParser(duration).default(300_000, '5m'),
    )
    .option('-y, --yes', 'do not ask for confirmation; this accepts no risk')
    .option('--accept <codes>', 'go ahead despite the stops with these codes', concernCodes);

action('install', 'install an operator, checking its plan first', [
  'namespace',
  'intent',
  'monitoring',
  'operator-group',
  'subscription',
  'approval',
  'upgrades',
  'plugins',
  'extension',
  'readiness',
  'finish',
])
  .addOption(
    new Option('--mode <mode>', 'which namespaces it watches').choices(['all', 'own', 'single', 'multi']),
  )
  .option('--watch <namespaces>', 'for the modes single and multi', commaList)
  .option('--catalog <namespace/name>', 'needed when several offer the package')
  .option('--channel <name>', "(default: the package's)")
  .option('--version <version>', "(default: the channel's head)")
  .addOption(
    new Option('--approval <approval>', 'for upgrades (default: automatic at the head, else manual)').choices(
      ['automatic', 'manual'],
    ),
  )
  .option('--service-account <name>', 'for OLM v1 up to 1.10: the account that it installs as')
  .option('--namespace-template', 'give a new namespace the labels that the bundle asks for')
  .option('--monitoring', "on OpenShift, let the cluster's Prometheus scrape a new openshift-* namespace")
  .option('--plugins <names>', "on OpenShift, switch on these of the bundle's console plugins", commaList)
  .option('--cloud <NAME=VALUE,…>', 'on OpenShift, the variables of cloud token authentication', commaList)
  .option(
    '--export [folder]',
    'install nothing; print the end state as YAML, or write it as a Kustomize folder',
  )
  .option('--force', `with --export, ${FORCE}`)
  .action(run(async () => (await import('./commands/install.ts')).install));

action('approve', 'check the plan that an operator waits for, and approve it', [
  'approval',
  'upgrades',
  'finish',
  'readiness',
]).action(run(async () => (await import('./commands/operatorActions.ts')).approve));

action('uninstall', 'remove an operator, keeping its instances and CRDs', [
  'intent',
  'instances',
  'plugins',
  'subscription',
  'csv',
  'plans',
  'crds',
  'finish',
])
  .option('--delete-instances', 'also delete the instances that only this install watches')
  .option('--delete-crds', 'also delete its CRDs, and with them every instance')
  .option('--confirm <package>', "the package's name again, instead of typing it for --delete-crds")
  .option('--backup <file>', 'first save the operator, its instances and their Secrets, for "restore"')
  .action(run(async () => (await import('./commands/uninstall.ts')).uninstall));

action('reinstall', 'install an operator again, at the same version and with the same settings', [
  'intent',
  'settings',
  'old-subscription',
  'old-csv',
  'plans',
  'subscription',
  'approval',
  'edits',
  'upgrades',
  'readiness',
  'finish',
]).action(run(async () => (await import('./commands/operatorActions.ts')).reinstall));

withPlan(withCluster(program.command('restore')))
  .description('put back an operator and its instances from a backup that uninstall saved')
  .argument('<file>')
  .option('--keep-existing', 'leave objects that exist with other content as they are')
  .action(run(async () => (await import('./commands/restore.ts')).restore));

for (const [name, description] of [
  ['resume', 'finish an action that was cut short'],
  ['undo', 'take back an action that was cut short, where that is possible'],
  ['discard', 'forget an action that was cut short, and leave what it changed'],
] as const)
  withPlan(onOperator(name, description)).action(
    run(async () => (await import('./commands/operatorActions.ts'))[name]),
  );

onOperator('export', "print an installed operator's end state as YAML, for GitOps")
  .option('--kustomize <folder>', 'write a Kustomize folder instead')
  .option('--force', FORCE)
  .action(run(async () => (await import('./commands/export.ts')).exportCommand));

// Here 1 means that something is wrong with the cluster, so whatever keeps the doctor from running is 2.
withPlan(withCluster(program.command('doctor')))
  .description('name the cause of every broken install; exits 1 if there is an error, 2 if it could not run')
  .option('-n, --namespace <name>', 'only this namespace, and what it depends on')
  .option('--from <file>', "kubectl's JSON or YAML, a snapshot or a must-gather folder; - for standard input")
  .option('--fix', 'offer each repair, run it, and diagnose again')
  .option('--images', 'also list the images of OLM, the catalogs and each operator')
  .option('--upgrade-to <version>', 'also name the operators that block this OpenShift or Kubernetes version')
  .addOption(
    new Option('--fail-on <severity>', 'exit 1 at this severity or worse')
      .choices(['error', 'warning'])
      .default('error'),
  )
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .hook('preAction', () => void (failureCode = 2))
  .action(run(async () => (await import('./commands/doctor.ts')).doctor));

withCluster(program.command('audit'))
  .description('show what each operator may do, and which are in effect cluster admins')
  .option('-n, --namespace <name>', 'only the operators in this namespace')
  .option('--json', 'print the result as JSON')
  .action(run(async () => (await import('./commands/audit.ts')).audit));

withCluster(program.command('snapshot'))
  .description('save what the doctor reads, without secrets, to send to support')
  .option('-n, --namespace <name>', 'only this namespace, and what it depends on')
  .option('-o, --output <file>', 'JSON, or YAML if the name ends so (default: standard output)')
  .option('--include <what>', 'also what may hold secrets: env, instances, logs', commaList)
  .option('--force', FORCE)
  .action(run(async () => (await import('./commands/snapshot.ts')).snapshot));

withPages(program.command('sandbox'))
  .description('serve a throwaway local cluster with a stand-in for OLM')
  .option('--catalog <dir>', 'a file-based catalog in JSON or YAML (default: invented operators)')
  .option('--v1', 'also play OLM v1; with --no-olm, only that')
  .option('--no-olm', 'leave OLM out, so that real OLM can run against this cluster')
  .action(run(async () => (await import('./commands/sandbox.ts')).sandbox));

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
  .action(run(async () => (await import('./commands/server.ts')).server));

withCluster(program.command('console-plugin'))
  .description("switch the plugin on or off in OpenShift's console, leaving other plugins as they are")
  .addArgument(new Argument('<action>').choices(['enable', 'disable']))
  .action(run(async () => (await import('./commands/consolePlugin.ts')).consolePlugin));

refuseAccidentalValues(program);
outliveReaders();

try {
  await program.parseAsync();
} catch (error) {
  report(messageOf(error));
  process.exitCode = failureCode;
}
// Kept-alive connections and watches would hold the process open.
process.stdout.write('', () => process.exit());
