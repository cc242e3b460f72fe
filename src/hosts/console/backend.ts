import { consoleFetch } from '@openshift-console/dynamic-plugin-sdk';
import { name as pluginName } from '../../../package.json';
import { KubeClient } from '../../kube/client';
import { CollectionStore } from '../../kube/collectionStore';
import { ApiError, messageOf, type KubeRequest } from '../../kube/transport';
import { watchOver } from '../../kube/watch';
import { joinCatalogs, summarize, type PackageSummary } from '../../olm/catalogSummary';
import { PackageManifests } from '../../olm/kinds';
import { catalogUrl } from '../../server/protocol';
import { fieldOf, textAt } from '../../text/json';
import type { Catalog } from '../../ui/host';
import { changesOverSockets } from './socketChanges';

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

/** The part of the Host that the console answers. `impersonation` holds the subprotocols of whoever is impersonated. */
export function createBackend(impersonation: string[] | undefined) {
  const client = new KubeClient((path, request) => viaConsole(`api/kubernetes${path}`, request));
  const apiUrl = `${location.origin}${window.SERVER_FLAGS.basePath}api/kubernetes`;

  async function fromProxy(namespace: string | undefined): Promise<Catalog> {
    const response = await viaConsole(`api/proxy/plugin/${pluginName}/hub${catalogUrl(namespace)}`);
    return { packages: (await response.json()) as PackageSummary[] };
  }

  async function fromApiServer(namespace: string | undefined): Promise<Catalog> {
    const manifests = await client.list({ kind: PackageManifests, namespace });
    return { packages: joinCatalogs([manifests.map(summarize)]), costly: true };
  }

  return {
    client,
    store: new CollectionStore(watchOver(client, changesOverSockets(apiUrl, impersonation ?? []))),
    // Our proxy would act as the admin, not as the impersonated user. It may also not be deployed.
    fetchCatalog: (namespace: string | undefined) =>
      impersonation ? fromApiServer(namespace) : fromProxy(namespace).catch(() => fromApiServer(namespace)),
  };
}
