import { Agent } from 'node:http';
import { join } from 'node:path';
import { fastifyStatic } from '@fastify/static';
import { fastify } from 'fastify';
import { build } from 'vite';
import { WebSocket, WebSocketServer } from 'ws';
import { credentialsOf } from '../../src/kubeconfig/credentials.ts';
import { loadContext } from '../../src/kubeconfig/load.ts';
import { send } from '../../src/kubeconfig/upstream.ts';
import { ROOT } from '../../tests/support/shared.ts';

const PAGE = join(ROOT, 'node_modules/.cache/test-console');
const API = '/console/api/kubernetes';

const decode = (text) => atob(text.replaceAll('_', '=').replaceAll('-', '/'));

/** The console's backend, reduced to its routes: the page, plugin files, the plugin's proxy and the API. */
export async function startBridge(kubeconfig, pluginServer, token) {
  await build({
    root: import.meta.dirname,
    configFile: false,
    base: '/console/',
    logLevel: 'error',
    build: { outDir: PAGE, emptyOutDir: true },
  });
  const context = loadContext({ kubeconfig });
  const credentials = await credentialsOf({ ...context, user: { token } });
  const toPlugin = (headers) => ({ agent: new Agent(), headers });
  const app = fastify({ forceCloseConnections: true });
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, body, done) => done(null, body));

  function forward(prefix, server, as) {
    app.all(`${prefix}/*`, async ({ url, method, headers, body }, reply) => {
      if (method !== 'GET' && headers['x-csrftoken'] !== 'csrf')
        return reply.code(403).send('invalid CSRF token');
      delete headers.host;
      const answer = await send(server, as, url.slice(prefix.length), { method, headers, body });
      return reply.code(answer.statusCode).headers(answer.headers).send(answer);
    });
  }
  forward(API, context.cluster.server, credentials);
  forward('/console/api/plugins/operator-hub', pluginServer, toPlugin({}));
  forward('/console/api/proxy/plugin/operator-hub/hub', pluginServer, toPlugin(credentials.headers));
  await app.register(fastifyStatic, { root: join(PAGE, 'assets'), prefix: '/console/assets/' });
  app.get('/console/api/olm/*', (_request, reply) => reply.code(404).send({}));
  app.get('/*', (_request, reply) => reply.sendFile('index.html', PAGE));

  const sockets = new WebSocketServer({ server: app.server });
  sockets.on('connection', (browser, { url }) => {
    const impersonated = /^Impersonate-User\.(.*)/.exec(browser.protocol)?.[1];
    const headers = {
      ...credentials.headers,
      ...(impersonated && { 'impersonate-user': decode(impersonated) }),
    };
    const address = context.cluster.server.replace('http', 'ws') + url.slice(API.length);
    const watch = new WebSocket(address, { agent: credentials.agent, headers, origin: 'http://localhost' });
    watch.on('message', (data) => browser.send(String(data)));
    for (const [one, other] of [
      [browser, watch],
      [watch, browser],
    ])
      for (const end of ['close', 'error']) one.on(end, () => other.terminate());
  });
  return { origin: await app.listen({ host: '127.0.0.1', port: 0 }), close: () => app.close() };
}
