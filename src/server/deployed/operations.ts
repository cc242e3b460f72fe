import { fastify, type FastifyInstance } from 'fastify';
import { collectDefaultMetrics, Histogram, Registry } from 'prom-client';

/** Logs and times each request of `app`, and returns the server for probes and metrics. */
export function operationsFor(app: FastifyInstance, isReady: () => boolean): FastifyInstance {
  const registry = new Registry();
  collectDefaultMetrics({ register: registry });
  const durations = new Histogram({
    name: 'operator_hub_request_duration_seconds',
    help: 'How long requests took',
    labelNames: ['route', 'method', 'status'],
    registers: [registry],
  });
  app.addHook(
    'onResponse',
    ({ method, url, routeOptions, log }, { statusCode: status, elapsedTime }, done) => {
      durations.observe({ route: routeOptions.url ?? 'none', method, status }, elapsedTime / 1000);
      // No header and no query: either may hold a token or an authorisation code.
      log.info({ method, path: url.split('?')[0], status, ms: Math.round(elapsedTime) }, 'request');
      done();
    },
  );

  const operations = fastify({ forceCloseConnections: true });
  operations.get('/healthz', () => 'ok');
  operations.get('/readyz', (_request, reply) =>
    isReady() ? reply.send('ok') : reply.code(503).send('not ready'),
  );
  operations.get('/metrics', async (_request, reply) =>
    reply.type(registry.contentType).send(await registry.metrics()),
  );
  return operations;
}
