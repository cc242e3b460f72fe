import { ClusterCatalogCache } from '../actions/extension/catalogs.ts';
import { EXTENSION_STEPS, proposeExtension, type ExtensionProposal } from '../actions/extension/install.ts';
import { namespaceStep } from '../actions/install/plan.ts';
import type { KubeClient } from '../kube/client.ts';
import { catalogKey, idOf } from '../olm/packages.ts';
import { CATALOG_NAME_LABEL, V1_NAMESPACE } from '../olm/v1/types.ts';
import { listOf } from '../text/translate.ts';
import { connectToOlm } from './cluster.ts';
import { writeExport } from './export.ts';
import { expectNames } from './names.ts';
import { runAction, type ActionOptions } from './runAction.ts';

interface Options extends ActionOptions {
  catalog?: string;
  channel?: string;
  version?: string;
  watch?: string[];
  mode?: string;
  approval?: string;
  serviceAccount?: string;
  export?: string | true;
}

const CLASSIC_ONLY = {
  namespaceTemplate: '--namespace-template',
  monitoring: '--monitoring',
  plugins: '--plugins',
  cloud: '--cloud',
};

/** OLM v1 takes an install that names one of its catalogs, or where there is no classic OLM. */
export async function goesToV1(options: Options): Promise<boolean> {
  if (options.catalog) return options.catalog.startsWith(`${V1_NAMESPACE}/`);
  const connection = await connectToOlm(options).catch(() => undefined);
  return connection?.hasClassic === false;
}

async function propose(
  client: KubeClient,
  options: Options,
  packageName: string,
): Promise<ExtensionProposal> {
  const { namespace, catalog, version, serviceAccount, watch } = options;
  if (options.approval === 'manual')
    throw new Error('OLM v1 has no approval; pass an exact --version to hold an operator there.');
  const ignored = Object.entries(CLASSIC_ONLY)
    .filter(([name]) => name in options)
    .map(([, flag]) => flag);
  if (ignored.length > 0) throw new Error(`OLM v1 has no use for ${listOf(ignored)}.`);
  if (watch && watch.length > 1)
    throw new Error('OLM v1 watches all namespaces or one; name one with --watch.');
  const selector = catalog
    ? { matchLabels: { [CATALOG_NAME_LABEL]: catalog.slice(V1_NAMESPACE.length + 1) } }
    : undefined;
  const offers = await new ClusterCatalogCache().offers(client, packageName, selector);
  const [manifest] = offers;
  if (!manifest) throw new Error(`No catalog offers a package ${packageName}.`);
  if (offers.length > 1)
    throw new Error(
      `${listOf(offers.map(idOf).map(catalogKey))} all offer ${packageName}; choose one with --catalog.`,
    );
  const channel = options.channel ?? manifest.status.defaultChannel;
  const proposal = await proposeExtension(client, {
    manifest,
    namespace,
    channel,
    version,
    serviceAccount,
    watchNamespace: watch?.[0],
  });
  // An operator that was meant for one namespace must not quietly get them all.
  if ((watch ?? (options.mode ?? 'all') !== 'all') && !proposal.object.spec.config)
    throw new Error('With OLM v1 this operator watches all namespaces; leave out --mode and --watch.');
  return proposal;
}

export async function installExtension(options: Options, packageName: string): Promise<void> {
  if (!options.export)
    return runAction(options, packageName, async (client) => ({
      ...(await propose(client, options, packageName)),
      stepNames: EXTENSION_STEPS,
    }));
  expectNames(options.namespace, packageName);
  const { object, concerns } = await propose((await connectToOlm(options)).client, options, packageName);
  const invalid = concerns.find(
    ({ code, level }) => level === 'refusal' && !['forbidden', 'already-installed'].includes(code),
  );
  if (invalid) throw new Error(invalid.message);
  writeExport(
    [namespaceStep(options.namespace).object, { ...object }],
    options.export === true ? undefined : options.export,
  );
}
