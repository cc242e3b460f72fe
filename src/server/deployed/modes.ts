import { join } from 'node:path';
import { fastifyStatic } from '@fastify/static';
import type { FastifyInstance } from 'fastify';
import { ApiError } from '../../kube/transport.ts';
import { requireCaller } from '../app.ts';
import { catalogRoute, iconRoute } from '../catalog/routes.ts';
import { kubernetesProxy } from '../kubernetesProxy.ts';
import { servePages } from '../pages.ts';
import { serveWatches } from '../watchSocket.ts';
import type { CallerFor } from './apiServer.ts';
import { Logins, type LoginSettings } from './login.ts';

/** The plugin's files, which the console fetches with no token, and the catalog summary. */
export async function servePlugin(app: FastifyInstance, callerFor: CallerFor, dist: string): Promise<void> {
  await app.register(fastifyStatic, {
    root: join(dist, 'plugin'),
    preCompressed: true,
    cacheControl: false,
    setHeaders: (reply, path) =>
      void reply.header(
        'cache-control',
        /[\\/]assets[\\/][^\\/]+$/.test(path) ? 'public, max-age=31536000, immutable' : 'no-cache',
      ),
  });
  await app.register((scope, _options, done) => {
    requireCaller(scope, ({ headers }) => {
      if (Object.keys(headers).some((name) => name.includes('impersonate'))) {
        throw new ApiError(403, 'This server does not impersonate.');
      }
      return callerFor(/^Bearer (.*)$/i.exec(headers.authorization ?? '')?.[1] ?? '');
    });
    catalogRoute(scope);
    done();
  });
}

/** The pages, open to all, and behind a login everything that the local server offers. */
export async function serveTeam(
  app: FastifyInstance,
  callerFor: CallerFor,
  dist: string,
  settings: LoginSettings,
): Promise<void> {
  const logins = new Logins(settings, callerFor);
  await app.register(logins.routes);
  await app.register((scope, _options, done) => {
    requireCaller(scope, logins.identify);
    kubernetesProxy(scope);
    catalogRoute(scope);
    iconRoute(scope);
    done();
  });
  serveWatches(app, logins.identify);
  await servePages(app, join(dist, 'standalone'));
}
