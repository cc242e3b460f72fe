import { once } from 'node:events';
import { Agent } from 'node:http';
import { Agent as HttpsAgent, type RequestOptions } from 'node:https';
import { createSecureContext, TLSSocket } from 'node:tls';
import { SocksProxyAgent } from 'socks-proxy-agent';

// Closes idle connections, and gives up on a proxy that opens no tunnel.
const IDLE_MS = 30_000;

/**
 * Node drops a socket that has unread bytes when a request gets it, as one in the middle of a handshake may.
 * Its own agent therefore waits for the handshake in a tunnel; client-node's agents do not.
 */
class SocksAgent extends SocksProxyAgent {
  override async connect(...args: Parameters<SocksProxyAgent['connect']>) {
    const socket = await super.connect(...args);
    if (socket instanceof TLSSocket) await once(socket, 'secureConnect');
    return socket;
  }
}

/** Keeps connections to one server open. Without `tls`, that server speaks plain HTTP. */
export function agentFor(tls: RequestOptions | undefined, proxy: string | undefined): Agent {
  const { ca, cert, key, servername, rejectUnauthorized = true } = tls ?? {};
  const options = {
    keepAlive: true,
    secureContext: tls && createSecureContext({ ca, cert, key }),
    rejectUnauthorized,
    ...(servername && { servername }),
  };
  // Go always leaves it to a SOCKS proxy to resolve the name.
  if (proxy?.startsWith('socks')) return new SocksAgent(proxy.replace(/^socks5:/, 'socks5h:'), options);
  const proxyEnv = proxy ? { HTTP_PROXY: proxy, HTTPS_PROXY: proxy } : undefined;
  return new (tls ? HttpsAgent : Agent)({ ...options, timeout: IDLE_MS, proxyEnv });
}
