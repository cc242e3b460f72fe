import { fastifyHelmet } from '@fastify/helmet';
import { fastify, type FastifyError, type FastifyInstance, type FastifyServerOptions } from 'fastify';
import { ApiError, messageOf } from '../kube/transport.ts';
import type { Caller, Identify } from './access.ts';
import { expectSameOrigin } from './sameOrigin.ts';

declare module 'fastify' {
  interface FastifyRequest {
    caller: Caller;
  }
}

const SELF = ["'self'"];
const NONE = ["'none'"];

const PAGE_POLICY = {
  defaultSrc: NONE,
  scriptSrc: SELF,
  styleSrc: SELF,
  fontSrc: SELF,
  imgSrc: [...SELF, 'data:'],
  connectSrc: SELF,
  formAction: SELF,
  baseUri: NONE,
  frameAncestors: NONE,
};

// An icon or object opened in a tab of its own gets no script and no origin.
const DATA_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox";

export async function createApp(options: FastifyServerOptions): Promise<FastifyInstance> {
  const app = fastify({ routerOptions: { maxParamLength: 300 }, ...options });
  await app.register(fastifyHelmet, {
    contentSecurityPolicy: { useDefaults: false, directives: PAGE_POLICY },
    strictTransportSecurity: false,
  });
  app.setErrorHandler((error: FastifyError | ApiError, request, reply) => {
    const code = error instanceof ApiError ? error.code : (error.statusCode ?? 502);
    const message = code === 502 ? `The API server did not answer: ${messageOf(error)}` : error.message;
    if (code >= 500) request.log.error(message);
    return reply
      .code(code)
      .type('application/json')
      .send({ kind: 'Status', status: 'Failure', code, message });
  });
  return app;
}

/** Every route of this scope is served only to a known caller. */
export function requireCaller(scope: FastifyInstance, identify: Identify): void {
  scope.decorateRequest('caller');
  scope.addHook('onRequest', async (request, reply) => {
    request.caller = await identify(request.raw);
    expectSameOrigin(request.raw);
    if (request.routeOptions.url?.startsWith('/api/'))
      void reply.header('content-security-policy', DATA_POLICY);
  });
}
