import type { FastifyInstance } from 'fastify';
import { ClusterCatalogCache } from '../../actions/extension/catalogs';
import { readIcon } from '../../actions/readIcon';
import type { KubeClient } from '../../kube/client';
import { isNamespaceName } from '../../kube/objects';
import { ApiError } from '../../kube/transport';
import { bothOlms } from '../../olm/listings';
import { V1_NAMESPACE } from '../../olm/v1/types';
import { textAt } from '../../text/json';
import { untilClosed } from '../kubernetesProxy';
import { CATALOG_PATH, ICON_PATH, OFFER_PATH } from '../protocol';
import { CatalogCache } from './cache';
import { EncodedBody, EncodedSummaries } from './encodedSummary';

/** Returns a function that fills the cache before the first page asks. */
export function catalogRoute(app: FastifyInstance): (client: KubeClient) => Promise<unknown> {
  const cache = new CatalogCache();
  const clusterCatalogs = new ClusterCatalogCache();
  const summaries = new EncodedSummaries();
  const summaryFor = async (client: KubeClient, namespace?: string) =>
    summaries.of(await bothOlms(cache.slices(client, namespace), clusterCatalogs.summaries(client)));

  app.get<{ Querystring: Record<string, unknown> }>(OFFER_PATH, async (request, reply) => {
    const [part, catalog = '', name = ''] = ['part', 'catalog', 'name'].map((key) =>
      textAt(request.query, key),
    );
    const reader = clusterCatalogs.readerFor(request.caller.client);
    const found = await reader[part === 'icon' ? 'icon' : 'manifest']({
      catalogNamespace: V1_NAMESPACE,
      catalog,
      name,
    });
    return new EncodedBody(Buffer.from(JSON.stringify(found))).send(
      request,
      reply.type('application/json').header('cache-control', 'private, no-cache'),
    );
  });

  app.get<{ Querystring: { namespace?: unknown } }>(CATALOG_PATH, async (request, reply) => {
    const { namespace } = request.query;
    if (namespace !== undefined && (typeof namespace !== 'string' || !isNamespaceName(namespace))) {
      throw new ApiError(400, 'That is not a namespace name.');
    }
    const summary = await summaryFor(request.caller.client, namespace);
    return summary.send(request, reply.type('application/json').header('cache-control', 'private, no-cache'));
  });

  return async (client) => (await summaryFor(client)).as('br');
}

export function iconRoute(app: FastifyInstance): void {
  app.get<{ Params: { namespace: string; name: string } }>(
    `${ICON_PATH}/:namespace/:name`,
    async (request, reply) => {
      const { namespace, name } = request.params;
      const { bytes, type } = await readIcon(request.caller.client, namespace, name, untilClosed(reply));
      void reply.type(type).headers({ 'cache-control': 'private, max-age=86400', vary: 'cookie' });
      return type === 'image/svg+xml'
        ? new EncodedBody(Buffer.from(bytes)).send(request, reply)
        : reply.send(Buffer.from(bytes));
    },
  );
}
