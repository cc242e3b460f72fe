import { endStateOf } from '../../actions/install/plan.ts';
import { resolveOrder } from '../../actions/install/propose.ts';
import { isHead, type InstallRequest } from '../../actions/install/request.ts';
import { propose } from '../../actions/propose.ts';
import { createdBy } from '../../engine/plan.ts';
import type { Cluster } from '../../engine/proposal.ts';
import type { Extras, RequestOf } from '../../engine/request.ts';
import { toYamlStream } from '../../kube/yaml.ts';
import type { InstallMode } from '../../model/bundle.ts';
import { clusterOf } from '../cluster.ts';
import { expectNames } from '../names.ts';
import { runAction, type ActionOptions } from '../runAction.ts';
import { printDocument, report } from '../terminal.ts';
import { writeExport } from './export.ts';
import { goesToV1, installExtension } from './installExtension.ts';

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
  force?: boolean;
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
  const order = (): RequestOf<'install'> => ({
    action: 'install',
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
  const resolve = async ({ client }: Cluster) => {
    const resolved = await resolveOrder(client, order());
    expectGranted(extrasOf(options), resolved.request);
    return resolved;
  };
  if (options.export) {
    expectNames(namespace, packageName);
    const cluster = await clusterOf(options);
    const [{ request, snapshot }, { concerns }] = await Promise.all([
      resolve(cluster),
      propose(cluster, order()),
    ]);
    const invalid = concerns.find(
      ({ code, level }) =>
        level === 'refusal' &&
        ['invalid-request', 'unsupported-mode', 'operator-group', 'catalog-not-visible'].includes(code),
    );
    if (invalid) throw new Error(invalid.message);
    if (!isHead(request))
      report(
        `Note: the install modes of ${request.entry.name} are unverified, because the catalog tells only those of ${request.channel.head}. If it lacks ${request.mode}, OLM will fail it.`,
      );
    return writeExport(
      endStateOf(request, snapshot),
      options.export === true ? undefined : options.export,
      options.force,
    );
  }
  const requestOf = async (cluster: Cluster) => {
    if (options.plugins ?? options.cloud) await resolve(cluster);
    return order();
  };
  await runAction(options, packageName, requestOf, {
    present({ steps }) {
      if (options.dryRun && !options.json) printDocument(toYamlStream(createdBy(steps)));
      return undefined;
    },
  });
}
