import type { FastifyInstance } from 'fastify';
import { Catalogs } from '../../catalog/catalogs.ts';
import { readIcon } from '../../catalog/packageServer.ts';
import type { PackageSummary } from '../../catalog/summary.ts';
import type { KubeClient } from '../../kube/client.ts';
import { isNamespaceName } from '../../kube/objects.ts';
import { ApiError } from '../../kube/transport.ts';
import { textAt } from '../../text/json.ts';
import { untilClosed } from '../kubernetesProxy.ts';
import { CATALOG_PATH, ICON_PATH, OFFER_PATH, PARTIAL_HEADER } from '../protocol.ts';
import { EncodedBody, EncodedSummaries } from './encodedSummary.ts';

const STRAGGLER_MS = 200;

/** Returns a function that fills the cache before the first page asks. */
export function catalogRoute(app: FastifyInstance): (client: KubeClient) => Promise<unknown> {
  const catalogs = new Catalogs();
  const summaries = new EncodedSummaries();

  /** Once one catalog has arrived, a slower one is not waited for long. */
  function read(
    client: KubeClient,
    namespace?: string,
  ): Promise<{ slices: PackageSummary[][]; partial: boolean }> {
    return new Promise((resolve, reject) => {
      const arrived: PackageSummary[][] = [];
      const onSlice = (slice: PackageSummary[]) => {
        if (slice.length > 0 && arrived.push(slice) === 1)
          setTimeout(() => resolve({ slices: arrived, partial: true }), STRAGGLER_MS).unref();
        return slice;
      };
      catalogs
        .slices(client, namespace, onSlice)
        .then((slices) => resolve({ slices, partial: false }), reject);
    });
  }

  app.get<{ Querystring: Record<string, unknown> }>(OFFER_PATH, async (request, reply) => {
    const [asked, catalog = '', name = '', bundle] = ['part', 'catalog', 'name', 'bundle'].map((key) =>
      textAt(request.query, key),
    );
    const part = (['icon', 'csv', 'lifecycle'] as const).find((known) => known === asked) ?? 'package';
    const found = await catalogs.readerFor(request.caller.client).read(part, { catalog, name, bundle });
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
    const { slices, partial } = await read(request.caller.client, namespace);
    void reply
      .type('application/json')
      .headers({ 'cache-control': 'private, no-cache', [PARTIAL_HEADER]: String(partial) });
    return summaries.of(slices).send(request, reply);
  });

  return async (client) => summaries.of((await read(client)).slices).as('br');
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
