import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { ApiError, messageOf } from '../../kube/transport.ts';
import type { CatalogSource } from '../../olm/types.ts';
import type { Catalog } from '../catalog/package.ts';
import type { ControlPlane } from '../controlPlane/controlPlane.ts';
import { packageApi } from './packageApi.ts';

/** Serves PackageManifests to the API server. Returns its port. */
export async function startPackageServer(
  { serving, frontProxy }: ControlPlane,
  catalog: Catalog,
  sources: () => CatalogSource[],
  signal: AbortSignal,
): Promise<number> {
  const answer = packageApi(catalog, sources);
  // Only the API server, which has already authorised the user, holds the client certificate.
  const server = createServer({ ...serving, ca: frontProxy.cert, requestCert: true }, (request, response) => {
    try {
      const [contentType, body] = answer(new URL(request.url ?? '', 'https://localhost'), request.method);
      void send(response.setHeader('content-type', contentType), body, request.headers['accept-encoding']);
    } catch (error) {
      const code = error instanceof ApiError ? error.code : 500;
      const reason = { 404: 'NotFound', 405: 'MethodNotAllowed' }[code];
      const status = {
        kind: 'Status',
        apiVersion: 'v1',
        status: 'Failure',
        code,
        reason,
        message: messageOf(error),
      };
      response.writeHead(code, { 'content-type': 'application/json' }).end(JSON.stringify(status));
    }
  });
  await once(server.listen({ host: '127.0.0.1', port: 0, signal }), 'listening');
  return (server.address() as AddressInfo).port;
}

/** Kubernetes API servers compress replies from 128 kB, at the fastest level. */
async function send(
  response: ServerResponse,
  body: string | Buffer,
  accepted: string | string[] = '',
): Promise<void> {
  if (body.length < 128 * 1024 || !accepted.includes('gzip')) response.end(body);
  else response.setHeader('content-encoding', 'gzip').end(await promisify(gzip)(body, { level: 1 }));
}
