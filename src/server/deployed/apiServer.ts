import { readFileSync } from 'node:fs';
import { Agent } from 'node:https';
import type { FastifyBaseLogger } from 'fastify';
import { ApiError } from '../../kube/transport';
import { clientOver, send, type Upstream } from '../../kubeconfig/upstream';
import type { Caller } from '../access';
import { onFilesChanged } from './reload';

/** The API server as the holder of a token sees it. The server has no credentials of its own. */
export type CallerFor = (token: string) => Caller;

export function apiServerAt(server: string, caFile: string | undefined, log: FastifyBaseLogger): CallerFor {
  const agentTrusting = (ca?: Buffer) => new Agent({ keepAlive: true, ca });
  let agent = agentTrusting(caFile ? readFileSync(caFile) : undefined);
  if (caFile) onFilesChanged([caFile], log, ([ca]) => (agent = agentTrusting(ca)));
  return (token) => {
    if (!/^[!-~]+$/.test(token)) throw new ApiError(401, 'That is not a bearer token.');
    const upstream: Upstream = (path, request) =>
      send(server, { agent, headers: { authorization: `Bearer ${token}` } }, path, request);
    return { upstream, client: clientOver(upstream) };
  };
}
