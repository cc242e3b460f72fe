import {
  request as httpRequest,
  type Agent,
  type IncomingMessage,
  type OutgoingHttpHeaders,
} from 'node:http';
import { request as httpsRequest } from 'node:https';
import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { KubeClient } from '../kube/client.ts';
import { abortable } from './abortable.ts';
import type { Credentials } from './credentials.ts';
import { PATIENCE, whenSilent } from './silence.ts';

interface UpstreamRequest {
  method?: string;
  headers?: OutgoingHttpHeaders;
  body?: string | Buffer;
  signal?: AbortSignal;
}

/** Sends a request to the API server as one user, and returns its reply undecoded. */
export type Upstream = (path: string, request?: UpstreamRequest) => Promise<IncomingMessage>;

/** The proxy passes `statusCode` on. */
class NoAnswer extends Error {
  readonly statusCode = 504;
}

/** Fails, or ends the reply with an error, when the signal aborts or the API server falls silent. */
export async function send(
  server: string,
  credentials: Credentials,
  path: string,
  request: UpstreamRequest = {},
  patience = PATIENCE,
): Promise<IncomingMessage> {
  const { outgoing, replied, fail } = begin(server, credentials, path, request);
  const stop = whenSilent(
    outgoing,
    () => isAlive(server, credentials, patience.checkMs),
    patience,
    (seconds) => {
      stop();
      fail(new NoAnswer(`The API server at ${new URL(server).host} has not answered for ${seconds} s`));
    },
  );
  return replied.catch((error: unknown) => {
    stop();
    throw error;
  });
}

function begin(server: string, credentials: Credentials, path: string, request: UpstreamRequest) {
  const url = new URL(server);
  // Node frames no body for a DELETE by itself.
  const length = request.body && { 'content-length': Buffer.byteLength(request.body) };
  const options = {
    path: url.pathname.replace(/\/$/, '') + path,
    method: request.method,
    headers: { 'user-agent': 'operator-hub', ...length, ...request.headers, ...credentials.headers },
    agent: credentials.agent,
    signal: request.signal,
  };
  const { promise, resolve, reject } = Promise.withResolvers<IncomingMessage>();
  let reply: IncomingMessage | undefined;
  const outgoing = (url.protocol === 'http:' ? httpRequest : httpsRequest)(url.origin, options);
  outgoing.on('response', (incoming) => resolve((reply = incoming)));
  outgoing.on('error', reject).end(request.body);
  // A request that waits for a proxy's tunnel reports neither an abort nor its own end until it has one.
  const fail = (error: Error) => {
    reject(error);
    (reply ?? outgoing).destroy(error);
  };
  return { outgoing, replied: abortable(promise, request.signal), fail };
}

const healthChecks = new WeakMap<Agent, Promise<boolean>>();

/** Only silence counts against it: a server that is shutting down refuses new requests and finishes the old. */
function isAlive(server: string, credentials: Credentials, ms: number): Promise<boolean> {
  return healthChecks.getOrInsertComputed(credentials.agent, async (agent) => {
    const signal = AbortSignal.timeout(ms);
    // The API server's flow control exempts this path.
    const reply = await begin(server, credentials, '/livez', { signal }).replied.catch(() => undefined);
    reply?.resume();
    healthChecks.delete(agent);
    return !signal.aborted;
  });
}

export function clientOver(upstream: Upstream): KubeClient {
  return new KubeClient(async (path, request = {}) => {
    const reply = await upstream(path, {
      ...request,
      headers: { 'accept-encoding': 'gzip', ...request.headers },
    });
    // A failure reaches the reader through the last stream.
    const body =
      reply.headers['content-encoding'] === 'gzip' ? pipeline(reply, createGunzip(), () => undefined) : reply;
    // A Response refuses to have a body with this status.
    if (reply.statusCode === 204) return new Response(null, { status: reply.resume().statusCode });
    return new Response(Readable.toWeb(body) as ReadableStream, {
      status: reply.statusCode,
      headers: { 'retry-after': reply.headers['retry-after'] ?? '' },
    });
  });
}
