import type { KubeClient } from '../kube/client.ts';
import { messageOf } from '../kube/transport.ts';
import { abortable } from './abortable.ts';
import { credentialsOf } from './credentials.ts';
import { loadContext, type KubeconfigChoice, type KubeContext } from './load.ts';
import { clientOver, send, type Upstream } from './upstream.ts';

export interface Connection {
  context: KubeContext;
  upstream: Upstream;
  client: KubeClient;
}

// Credentials that were refused when this fresh are wrong, not expired.
const MIN_RENEWAL_MS = 2000;

/** Credentials are kept until the API server refuses them, and are then loaded again. `signal` ends the first login. */
export async function connect(choice: KubeconfigChoice, signal?: AbortSignal): Promise<Connection> {
  const context = loadContext(choice);
  const { server } = context.cluster;
  let credentials = credentialsOf(context, signal);
  let loadedAt = Date.now();
  await credentials.catch((cause: unknown) => {
    if (signal?.aborted) throw cause;
    throw new Error(
      `Context "${context.name}" cannot be used: ${messageOf(cause)}; mend that, or log in again.`,
      { cause },
    );
  });

  async function reload() {
    // The file may by now give this context's name to another cluster, whose credentials must not come here.
    const latest = loadContext({ ...choice, context: context.name });
    return credentialsOf(latest.cluster.server === server ? latest : context);
  }

  const upstream: Upstream = async (path, request) => {
    const used = credentials;
    const reply = await send(server, await abortable(used, request?.signal), path, request);
    if (reply.statusCode !== 401) return reply;
    if (used === credentials) {
      if (Date.now() - loadedAt < MIN_RENEWAL_MS) return reply;
      loadedAt = Date.now();
      credentials = reload().catch(() => used);
    }
    reply.resume();
    return send(server, await abortable(credentials, request?.signal), path, request);
  };
  return { context, upstream, client: clientOver(upstream) };
}
