import { readFileSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { createServer as createHttpsServer, Server as HttpsServer } from 'node:https';
import { LogController } from 'fastify';
import { pause } from '../../kube/pause.ts';
import { createApp } from '../app.ts';
import { apiServerAt } from './apiServer.ts';
import type { LoginSettings } from './login.ts';
import { servePlugin, serveTeam } from './modes.ts';
import { operationsFor } from './operations.ts';
import { onFilesChanged } from './reload.ts';

export interface DeployedSettings {
  host?: string;
  port: number;
  operationsPort: number;
  apiServer: string;
  apiCa?: string;
  tls?: { cert: string; key: string };
  /** With logins it serves a team; without, the console. */
  login?: LoginSettings;
  dist: string;
}

// A Service keeps sending requests for a moment after its pod is told to stop.
const DRAIN_MS = 3000;
const LAST_REQUESTS_MS = 15_000;

/** Returns the function that shuts it down gracefully. */
export async function startDeployedServer(settings: DeployedSettings): Promise<() => Promise<void>> {
  const { tls, login, dist, host = '::' } = settings;
  const app = await createApp({
    logger: { formatters: { level: (level) => ({ level }) } },
    logController: new LogController({ disableRequestLogging: true }),
    forceCloseConnections: 'idle',
    serverFactory: (handler) =>
      tls
        ? createHttpsServer({ cert: readFileSync(tls.cert), key: readFileSync(tls.key) }, handler)
        : createHttpServer(handler),
  });
  const { server } = app;
  if (tls && server instanceof HttpsServer) {
    onFilesChanged([tls.cert, tls.key], app.log, ([cert, key]) => server.setSecureContext({ cert, key }));
  }
  let ready = false;
  const operations = operationsFor(app, () => ready);
  const callerFor = apiServerAt(settings.apiServer, settings.apiCa, app.log);
  await (login ? serveTeam(app, callerFor, dist, login) : servePlugin(app, callerFor, dist));

  const listen = (instance: typeof app, port: number) =>
    instance.listen({ host, port }).catch((error: unknown) => {
      // The node has no IPv6.
      if (settings.host || (error as NodeJS.ErrnoException).code !== 'EAFNOSUPPORT') throw error;
      return instance.listen({ host: '0.0.0.0', port });
    });
  const addresses = {
    web: await listen(app, settings.port),
    operations: await listen(operations, settings.operationsPort),
  };
  ready = true;
  app.log.info(addresses, 'ready');

  return async () => {
    ready = false;
    app.log.info('stopping');
    await pause(DRAIN_MS);
    const closing = app.close();
    const sweep = setInterval(() => server.closeIdleConnections(), 100);
    await Promise.race([closing, pause(LAST_REQUESTS_MS)]);
    clearInterval(sweep);
    await operations.close();
  };
}
