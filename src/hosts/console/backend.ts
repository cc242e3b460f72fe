import { consoleFetch } from '@openshift-console/dynamic-plugin-sdk';
import { name as pluginName } from '../../../package.json' with { type: 'json' };
import type { Catalogs } from '../../catalog/catalogs.ts';
import { listPackages, withPackageServer } from '../../catalog/packageServer.ts';
import type { Catalog, CatalogReader } from '../../catalog/reader.ts';
import { bothOlms, joinCatalogs, summarize } from '../../catalog/summary.ts';
import { KubeClient } from '../../kube/client.ts';
import { ApiError, ignoring, messageOf, type KubeRequest } from '../../kube/transport.ts';
import { watchOver } from '../../kube/watch.ts';
import type { PackageId } from '../../model/package.ts';
import { Observer } from '../../observer/observer.ts';
import type { Lifecycle } from '../../olm/openshift/lifecycle.ts';
import { catalogsOver } from '../../server/protocol.ts';
import { fieldOf, textAt } from '../../text/json.ts';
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
async function fetchLifecycle({
  catalogNamespace,
  catalog,
  name,
}: Required<PackageId>): Promise<Lifecycle | null> {
  const path = [catalogNamespace, catalog, name].map(encodeURIComponent).join('/');
  // 503 is also its answer for a catalog that is too old to be asked.
  const response = await viaConsole(`api/olm/lifecycle/${path}`).catch(ignoring(404, 503));
  if (!response) return null;
  const { lifecycleDocument } = await import('../../olm/openshift/lifecycle.ts');
  return lifecycleDocument.safeParse(await response.json()).data ?? null;
}

function catalogsOf(client: KubeClient, isImpersonating: boolean): CatalogReader {
  const proxy = catalogsOver((url) => viaConsole(`api/proxy/plugin/${pluginName}/hub${url}`));
  // Our proxy would act as the admin, not as the impersonated user. It may also not be deployed.
  const either = <T>(viaProxy: () => Promise<T>, direct: () => Promise<T>) =>
    isImpersonating ? direct() : viaProxy().catch(direct);
  let loading: Promise<Catalogs> | undefined;
  const inBrowser = () =>
    (loading ??= import('../../catalog/catalogs.ts').then((loaded) => new loaded.Catalogs()));

  async function listInBrowser(namespace?: string): Promise<Catalog> {
    const v1 = inBrowser().then((catalogs) => catalogs.v1Slices(client));
    const classic = listPackages(client, { namespace }).then((offers) => [offers.map(summarize)]);
    return { packages: joinCatalogs(await bothOlms(classic, v1)), costly: true };
  }

  return withPackageServer(client, {
    list: (namespace) =>
      either(
        () => proxy.list(namespace),
        () => listInBrowser(namespace),
      ),
    read: (part, ref) =>
      either(
        () => proxy.read(part, ref),
        async () => (await inBrowser()).readerFor(client).read(part, ref),
      ),
    classicLifecycle: window.SERVER_FLAGS.olmLifecycleMetadata ? fetchLifecycle : undefined,
  });
}

/** The part of the Host that the console answers. `impersonation` holds the subprotocols of whoever is impersonated. */
export function createBackend(impersonation: string[] | undefined) {
  const client = new KubeClient((path, request) => viaConsole(`api/kubernetes${path}`, request));
  const apiUrl = `${location.origin}${window.SERVER_FLAGS.basePath}api/kubernetes`;
  const watch = watchOver(client, changesOverSockets(apiUrl, impersonation ?? []));
  const observer = new Observer(client, watch, { isIdle: () => document.hidden });
  const catalogs = catalogsOf(client, impersonation !== undefined);
  return { client, observer, store: observer.store, catalogs };
}
