import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect, type AddressInfo } from 'node:net';
import { pipeline } from 'node:stream';

/** The address of any pod that has one. */
export const POD_ADDRESS = '10.244.0.2';

/**
 * The API server refuses to proxy to loopback, and pods have no network here. So it is given a proxy, which
 * takes connections to `POD_ADDRESS` to the same port on loopback. Returns the proxy's URL.
 */
export async function startPodNetwork(signal: AbortSignal): Promise<string> {
  const proxy = createServer((_request, response) => response.writeHead(405).end());
  proxy.on('connect', ({ url = '' }, client) => {
    const port = Number(url.slice(POD_ADDRESS.length + 1));
    client.on('error', () => client.destroy());
    if (!url.startsWith(`${POD_ADDRESS}:`) || !(port > 0 && port < 65536 && Number.isInteger(port)))
      return void client.end('HTTP/1.1 502 Bad Gateway\r\n\r\n');
    const pod = connect({ host: '127.0.0.1', port, signal }, () => client.write('HTTP/1.1 200 OK\r\n\r\n'));
    pipeline(client, pod, client, () => undefined);
  });
  await once(proxy.listen({ host: '127.0.0.1', port: 0, signal }), 'listening');
  return `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
}
