import { readFileSync } from 'node:fs';
import { Agent } from 'node:https';
import { createSecureContext } from 'node:tls';
import type { FastifyBaseLogger } from 'fastify';
import { acceptHeader } from '../../kube/query.ts';
import { ApiError } from '../../kube/transport.ts';
import { changesOverHttp, linesIn, type OpenChanges } from '../../kube/watch.ts';
import { systemCas } from '../../kubeconfig/systemCas.ts';
import { clientOver, send, type Upstream } from '../../kubeconfig/upstream.ts';
import type { Caller } from '../access.ts';
import { onFilesChanged } from './reload.ts';
import { WatchConnections } from './watchConnections.ts';

/** The API server as the holder of a token sees it. The server has no credentials of its own. */
export type CallerFor = (token: string) => Caller;

export function apiServerAt(server: string, caFile: string | undefined, log: FastifyBaseLogger): CallerFor {
  const trusting = (ca?: Buffer) => {
    const secureContext = createSecureContext({ ca: ca ?? systemCas() });
    return {
      agent: new Agent({ keepAlive: true, secureContext }),
      watches: new WatchConnections(new URL(server), secureContext),
    };
  };
  let links = trusting(caFile ? readFileSync(caFile) : undefined);
  if (caFile) onFilesChanged([caFile], log, ([ca]) => (links = trusting(ca)));
  return (token) => {
    if (!/^[!-~]+$/.test(token)) throw new ApiError(401, 'That is not a bearer token.');
    const headers = { authorization: `Bearer ${token}` };
    const upstream: Upstream = (path, request) =>
      send(server, { agent: links.agent, headers }, path, request);
    const client = clientOver(upstream);
    const changes: OpenChanges = async function* (path, query, signal) {
      const sent = { ...headers, 'user-agent': 'operator-hub', accept: acceptHeader(query, 'object') };
      const body = await links.watches.open(path, sent, signal).catch(() => undefined);
      // An ordinary request tells why it was refused, and passes a proxy that has no HTTP/2.
      yield* body ? linesIn(body.setEncoding('utf8')) : changesOverHttp(client)(path, query, signal);
    };
    return { upstream, client, changes };
  };
}
