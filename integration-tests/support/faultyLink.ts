import { once } from 'node:events';
import { createServer } from 'node:http';
import { pipeline } from 'node:stream';
import { credentialsOf } from '../../src/kubeconfig/credentials.ts';
import { loadContext } from '../../src/kubeconfig/load.ts';
import { send } from '../../src/kubeconfig/upstream.ts';

/** A loopback link to the real API server that can be made to fail. It passes on the caller's own token. */
export async function faultyLink(kubeconfig) {
  const context = loadContext({ kubeconfig });
  const { agent } = await credentialsOf(context);
  const open = new Set();
  const link = {
    url: '',
    /** Returns `[status, headers]` for a request that should be answered so, instead of being passed on. */
    refuse: undefined,
    /** Changes the path of a request, and may take its time over that. */
    rewrite: undefined,
    cut: () => open.forEach(({ response }) => response.destroy()),
    /** What is open now stays open, and carries nothing more. */
    stall: () => open.forEach(({ reply, response }) => reply.unpipe(response).pause()),
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
  const server = createServer(async (request, response) => {
    const [status, headers] = link.refuse?.(request) ?? [];
    if (status)
      return response.writeHead(status, headers).end(JSON.stringify({ message: `The link says ${status}.` }));
    try {
      const body = Buffer.concat(await request.toArray());
      const forwarded = {
        method: request.method,
        headers: { ...request.headers, host: new URL(context.cluster.server).host },
        body,
      };
      const reply = await send(
        context.cluster.server,
        { agent, headers: {} },
        (await link.rewrite?.(request.url)) ?? request.url,
        forwarded,
      );
      const pair = { reply, response };
      open.add(pair);
      response.writeHead(reply.statusCode, reply.headers).flushHeaders();
      pipeline(reply, response, () => open.delete(pair));
    } catch {
      response.destroy();
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  link.url = `http://127.0.0.1:${server.address().port}`;
  return link;
}
