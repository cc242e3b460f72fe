import { extensionOf } from '../../actions/extension/install.ts';
import { soleOffer } from '../../actions/install/offer.ts';
import { namespaceStep } from '../../actions/install/plan.ts';
import { propose } from '../../actions/propose.ts';
import { offersOf } from '../../catalog/offerOf.ts';
import { createdBy } from '../../engine/plan.ts';
import type { Cluster } from '../../engine/proposal.ts';
import type { RequestOf } from '../../engine/request.ts';
import { parseSourceKey } from '../../model/source.ts';
import { selecting } from '../../olm/v1/resolve.ts';
import { ClusterExtensions } from '../../olm/v1/types.ts';
import { listOf } from '../../text/translate.ts';
import { clusterOf, connectToOlm } from '../cluster.ts';
import { expectNames } from '../names.ts';
import { runAction, type ActionOptions } from '../runAction.ts';
import { writeExport } from './export.ts';

interface Options extends ActionOptions {
  catalog?: string;
  channel?: string;
  version?: string;
  watch?: string[];
  mode?: string;
  approval?: string;
  serviceAccount?: string;
  export?: string | true;
  force?: boolean;
}

const CLASSIC_ONLY = {
  namespaceTemplate: '--namespace-template',
  monitoring: '--monitoring',
  plugins: '--plugins',
  cloud: '--cloud',
};

/** OLM v1 takes an install that names one of its catalogs, or where there is no classic OLM. */
export async function goesToV1(options: Options): Promise<boolean> {
  if (options.catalog) return parseSourceKey(options.catalog).namespace === undefined;
  const connection = await connectToOlm(options).catch(() => undefined);
  return connection?.hasClassic === false;
}

async function requestOf(
  cluster: Cluster,
  options: Options,
  packageName: string,
): Promise<RequestOf<'install-extension'>> {
  const { namespace, catalog, version, serviceAccount, watch } = options;
  if (options.approval === 'manual')
    throw new Error('OLM v1 has no approval; pass an exact --version to hold an operator there.');
  const ignored = Object.entries(CLASSIC_ONLY)
    .filter(([name]) => name in options)
    .map(([, flag]) => flag);
  if (ignored.length > 0) throw new Error(`OLM v1 has no use for ${listOf(ignored)}.`);
  if (watch && watch.length > 1)
    throw new Error('OLM v1 watches all namespaces or one; name one with --watch.');
  const offers = await offersOf(
    cluster,
    packageName,
    catalog ? selecting(parseSourceKey(catalog).name) : undefined,
  );
  const offer = soleOffer(offers, packageName, catalog);
  const channel = options.channel ?? offer.defaultChannel;
  const request = {
    action: 'install-extension',
    ...{ packageName, catalog: offer.catalog, namespace, channel, version, serviceAccount },
    watchNamespace: watch?.[0],
  } as const;
  // An operator that was meant for one namespace must not quietly get them all.
  const isNarrow = watch ?? (options.mode ?? 'all') !== 'all';
  if (isNarrow && !extensionOf((await propose(cluster, request)).steps)?.spec.config)
    throw new Error('With OLM v1 this operator watches all namespaces; leave out --mode and --watch.');
  return request;
}

export async function installExtension(options: Options, packageName: string): Promise<void> {
  if (!options.export)
    return runAction(options, packageName, (cluster) => requestOf(cluster, options, packageName));
  expectNames(options.namespace, packageName);
  const cluster = await clusterOf(options);
  const { steps, concerns } = await propose(cluster, await requestOf(cluster, options, packageName));
  const invalid = concerns.find(
    ({ code, level }) =>
      level === 'refusal' && !['forbidden', 'already-installed', 'busy', 'unfinished'].includes(code),
  );
  if (invalid) throw new Error(invalid.message);
  writeExport(
    [
      namespaceStep(options.namespace).object,
      ...createdBy(steps).filter(({ kind }) => kind === ClusterExtensions.kind),
    ],
    options.export === true ? undefined : options.export,
    options.force,
  );
}
