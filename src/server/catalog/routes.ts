import type { FastifyInstance } from 'fastify';
import type { KubeClient } from '../../kube/client';
import { isNamespaceName } from '../../kube/objects';
import { ApiError, expectOk } from '../../kube/transport';
import { iconPath } from '../../olm/packages';
import { untilClosed } from '../kubernetesProxy';
import { CATALOG_PATH, ICON_PATH } from '../protocol';
import { CatalogCache } from './cache';
import { EncodedBody, EncodedSummaries } from './encodedSummary';

/** Returns a function that fills the cache before the first page asks. */
export function catalogRoutes(app: FastifyInstance): (client: KubeClient) => Promise<unknown> {
  const cache = new CatalogCache();
  const summaries = new EncodedSummaries();

  app.get<{ Querystring: { namespace?: unknown } }>(CATALOG_PATH, async (request, reply) => {
    const { namespace } = request.query;
    if (namespace !== undefined && (typeof namespace !== 'string' || !isNamespaceName(namespace))) {
      throw new ApiError(400, 'That is not a namespace name.');
    }
    const summary = summaries.of(await cache.slices(request.caller.client, namespace));
    return summary.send(request, reply.type('application/json').header('cache-control', 'private, no-cache'));
  });

  app.get<{ Params: { namespace: string; name: string } }>(
    `${ICON_PATH}/:namespace/:name`,
    async (request, reply) => {
      const { namespace, name } = request.params;
      const answer = await expectOk(
        request.caller.client.transport(iconPath(namespace, name), { signal: untilClosed(reply) }),
      );
      const icon = Buffer.from(await answer.arrayBuffer());
      // Bundles mislabel icons. Browsers tell raster formats apart by themselves, but not SVG from raster.
      const isSvg = /^\s*</.test(new TextDecoder().decode(icon.subarray(0, 256)));
      void reply
        .type(isSvg ? 'image/svg+xml' : 'image/png')
        .header('cache-control', 'private, max-age=86400');
      return isSvg ? new EncodedBody(icon).send(request, reply) : reply.send(icon);
    },
  );

  return async (client) => summaries.of(await cache.slices(client)).as('br');
}
