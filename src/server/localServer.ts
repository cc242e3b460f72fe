import type { FastifyInstance } from 'fastify';
import { pause } from '../kube/pause.ts';
import type { Connection } from '../kubeconfig/connect.ts';
import { createApp, requireCaller } from './app.ts';
import { catalogRoute, iconRoute } from './catalog/routes.ts';
import { kubernetesProxy } from './kubernetesProxy.ts';
import { LaunchSecret } from './launchSecret.ts';
import { servePages } from './pages.ts';
import { SESSION_PATH, type Session } from './protocol.ts';
import { serveWatches } from './watchSocket.ts';

const HOST = '127.0.0.1';
const USUAL_PORT = 8642;
const WARM_UP_MS = 2000;

export interface LocalServer {
  url: string;
  close: () => Promise<void>;
}

/** Serves one user on loopback, with the credentials of their kubeconfig. */
export async function startLocalServer(
  connection: Connection,
  options: { port?: number; pages: string; notice?: string },
): Promise<LocalServer> {
  const app = await createApp({ forceCloseConnections: true });
  const secret = new LaunchSecret(connection);
  secret.swapSecretForCookie(app);
  requireCaller(app, secret.identify);
  kubernetesProxy(app);
  serveWatches(app, secret.identify);
  iconRoute(app);
  const warmCatalog = catalogRoute(app);
  const { name: cluster, namespace = 'default' } = connection.context;
  app.get(SESSION_PATH, (): Session => ({ cluster, namespace, notice: options.notice }));
  await servePages(app, options.pages);

  const origin = await listen(app, options.port);
  // The page reports a catalog that cannot be read, and waits for one that is slow.
  await Promise.race([warmCatalog(connection.client).catch(() => undefined), pause(WARM_UP_MS)]);
  return {
    url: secret.launchUrl(origin),
    close: () => app.close(),
  };
}

async function listen(app: FastifyInstance, port: number | undefined): Promise<string> {
  try {
    return await app.listen({ host: HOST, port: port ?? USUAL_PORT });
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw cause;
    if (port === undefined) return listen(app, 0);
    throw new Error(`Port ${port} is in use; pass another --port, or --port 0 for a free one.`, { cause });
  }
}
