import { planCancel } from '../actions/cancel.ts';
import { readinessStep } from '../actions/gateSteps.ts';
import type { Extras } from '../actions/install/extras.ts';
import { endStateOf, INSTALL_STEPS, installIntent } from '../actions/install/plan.ts';
import { proposeInstall, type InstallOrder } from '../actions/install/propose.ts';
import type { InstallRequest } from '../actions/install/request.ts';
import { findIntent } from '../actions/intent.ts';
import { planAsYaml } from '../actions/yaml.ts';
import type { InstallMode } from '../olm/types.ts';
import { connectToOlm } from './cluster.ts';
import { writeExport } from './export.ts';
import { goesToV1, installExtension } from './installExtension.ts';
import { expectNames } from './names.ts';
import { runAction, type ActionOptions } from './runAction.ts';
import { printDocument } from './terminal.ts';

const MODES = {
  all: 'AllNamespaces',
  own: 'OwnNamespace',
  single: 'SingleNamespace',
  multi: 'MultiNamespace',
} as const;

interface Options extends ActionOptions {
  mode?: keyof typeof MODES;
  watch?: string[];
  catalog?: string;
  channel?: string;
  version?: string;
  approval?: 'automatic' | 'manual';
  export?: string | true;
  namespaceTemplate?: boolean;
  monitoring?: boolean;
  plugins?: string[];
  cloud?: string[];
  serviceAccount?: string;
}

function modeOf({ mode, watch, namespace }: Options): InstallMode | undefined {
  if (watch && (mode === 'all' || mode === 'own'))
    throw new Error(`--watch goes with --mode single or multi, not ${mode}.`);
  if (mode || !watch) return mode && MODES[mode];
  return watch.length !== 1 ? MODES.multi : watch[0] === namespace ? MODES.own : MODES.single;
}

/** A script gets nothing that the bundle asks for unless it says so. */
function extrasOf({
  namespaceTemplate = false,
  monitoring = false,
  plugins = [],
  cloud = [],
}: Options): Extras {
  const pairs = cloud.map((pair) => {
    const [name = '', value] = pair.split(/=(.*)/s);
    if (!value) throw new Error(`--cloud takes NAME=VALUE, not "${pair}".`);
    return [name, value] as const;
  });
  return { template: namespaceTemplate, monitoring, plugins, cloud: Object.fromEntries(pairs) };
}

/** An option that has no effect must not pass for granted. */
function expectGranted(asked: Extras, { extras, wishes }: InstallRequest): void {
  const ignored = [
    ...asked.plugins.filter((name) => !wishes.plugins.includes(name)),
    ...Object.keys(asked.cloud).filter((name) => !extras.cloud[name]),
  ];
  if (ignored.length > 0)
    throw new Error(`Neither this bundle nor this cluster has a use for ${ignored.join(', ')}.`);
}

export async function install(options: Options, packageName: string): Promise<void> {
  const { namespace, catalog, channel, version, watch: watched } = options;
  const approval = options.approval && (options.approval === 'manual' ? 'Manual' : 'Automatic');
  const order = (): InstallOrder => ({
    packageName,
    namespace,
    catalog,
    channel,
    version,
    watched,
    approval,
    mode: modeOf(options),
    extras: extrasOf(options),
  });
  if (await goesToV1(options)) return installExtension(options, packageName);
  if (options.export) {
    expectNames(namespace, packageName);
    const { request, snapshot, concerns } = await proposeInstall(
      (await connectToOlm(options)).client,
      order(),
    );
    const invalid = concerns.find(({ code }) =>
      ['invalid-request', 'unsupported-mode', 'operator-group', 'catalog-not-visible'].includes(code),
    );
    if (invalid) throw new Error(invalid.message);
    return writeExport(endStateOf(request, snapshot), options.export === true ? undefined : options.export);
  }
  await runAction(options, packageName, async (client) => {
    const { request, snapshot, plan, concerns } = await proposeInstall(client, order());
    expectGranted(extrasOf(options), request);
    if (options.dryRun && !options.json) printDocument(planAsYaml(plan));
    const waits = plan.steps.some(({ name }) => name === 'readiness');
    return {
      concerns,
      plan: waits
        ? plan
        : { steps: [...plan.steps, readinessStep({ namespace, subscription: request.subscription })] },
      stepNames: INSTALL_STEPS,
      async onFailure() {
        const saved = await findIntent(client, namespace, packageName);
        return waits
          ? planCancel(client, saved?.action === 'install' ? saved : installIntent(request, snapshot))
          : { steps: [] };
      },
    };
  });
}
