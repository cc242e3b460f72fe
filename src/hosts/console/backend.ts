import { consoleFetch } from '@openshift-console/dynamic-plugin-sdk';
import { name as pluginName } from '../../../package.json' with { type: 'json' };
import type { ClusterCatalogCache } from '../../actions/extension/catalogs.ts';
import { KubeClient } from '../../kube/client.ts';
import { ApiError, ignoring, messageOf, type KubeRequest } from '../../kube/transport.ts';
import { watchOver } from '../../kube/watch.ts';
import { Observer } from '../../observer/observer.ts';
import { joinCatalogs, summarize } from '../../olm/catalogSummary.ts';
import { PackageManifests } from '../../olm/kinds.ts';
import type { Lifecycle } from '../../olm/lifecycle.ts';
import { bothOlms } from '../../olm/listings.ts';
import type { PackageId } from '../../olm/packages.ts';
import type { ReadOffer } from '../../olm/v1/types.ts';
import { catalogIn, catalogUrl, offersOver } from '../../server/protocol.ts';
import { fieldOf, textAt } from '../../text/json.ts';
import type { Catalog } from '../../ui/host.ts';
import { changesOverSockets } from './socketChanges.ts';

const NO_TIMEOUT = 0;

/** The URL must be relative: the console leaves its CSRF token off absolute ones. */
async function viaConsole(path: string, request: KubeRequest = {}): Promise<Response> {
  try {
    const options = { method: 'GET', ...request, headers: { ...request.headers } };
    return await consoleFetch(window.SERVER_FLAGS.basePath + path, options, NO_TIMEOUT);
  } catch (error) {
    const code = fieldOf(error, 'code');
    throw typeof code === 'number' && code >= 400
      ? new ApiError(
          code,
          textAt(error, 'json', 'message') ?? messageOf(error),
          undefined,
          fieldOf(error, 'json'),
        )
      : error;
  }
}

/** The console asks the catalog's pod, which no API of Kubernetes does. */
async function fetchLifecycle({ catalogNamespace, catalog, name }: PackageId): Promise<Lifecycle | null> {
  const path = [catalogNamespace, catalog, name].map(encodeURIComponent).join('/');
  // 503 is also its answer for a catalog that is too old to be asked.
  const response = await viaConsole(`api/olm/lifecycle/${path}`).catch(ignoring(404, 503));
  if (!response) return null;
  const { lifecycleDocument } = await import('../../olm/lifecycle.ts');
  return lifecycleDocument.safeParse(await response.json()).data ?? null;
}

/** The part of the Host that the console answers. `impersonation` holds the subprotocols of whoever is impersonated. */
export function createBackend(impersonation: string[] | undefined) {
  const client = new KubeClient((path, request) => viaConsole(`api/kubernetes${path}`, request));
  const apiUrl = `${location.origin}${window.SERVER_FLAGS.basePath}api/kubernetes`;
  const watch = watchOver(client, changesOverSockets(apiUrl, impersonation ?? []));
  const observer = new Observer(client, watch, { isIdle: () => document.hidden });

  const fromProxy = (url: string) => viaConsole(`api/proxy/plugin/${pluginName}/hub${url}`);
  const offerFromProxy = offersOver(fromProxy);

  // Our proxy would act as the admin, not as the impersonated user. It may also not be deployed.
  const either = <T>(viaProxy: () => Promise<T>, direct: () => Promise<T>) =>
    impersonation ? direct() : viaProxy().catch(direct);
  let cache: Promise<ClusterCatalogCache> | undefined;
  const inBrowser = () =>
    (cache ??= import('../../actions/extension/catalogs.ts').then(
      (loaded) => new loaded.ClusterCatalogCache(),
    ));

  async function fromApiServer(namespace: string | undefined): Promise<Catalog> {
    const v1 = inBrowser().then((catalogs) => catalogs.summaries(client));
    const classic = client
      .list({ kind: PackageManifests, namespace })
      .then((manifests) => [manifests.map(summarize)]);
    return { packages: joinCatalogs(await bothOlms(classic, v1)), costly: true };
  }

  const readOffer: ReadOffer = (part, offer) =>
    either(
      () => offerFromProxy(part, offer),
      async () => (await inBrowser()).read(client, part, offer),
    );

  return {
    client,
    observer,
    store: observer.store,
    fetchCatalog: (namespace: string | undefined) =>
      either<Catalog>(
        async () => catalogIn(await fromProxy(catalogUrl(namespace))),
        () => fromApiServer(namespace),
      ),
    readOffer,
    fetchLifecycle: window.SERVER_FLAGS.olmLifecycleMetadata ? fetchLifecycle : undefined,
  };
}
