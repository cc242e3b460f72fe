import { request as httpRequest, type IncomingMessage, type OutgoingHttpHeaders } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { KubeClient } from '../kube/client.ts';
import type { Credentials } from './credentials.ts';

interface UpstreamRequest {
  method?: string;
  headers?: OutgoingHttpHeaders;
  body?: string | Buffer;
  signal?: AbortSignal;
}

/** Sends a request to the API server as one user, and returns its reply undecoded. */
export type Upstream = (path: string, request?: UpstreamRequest) => Promise<IncomingMessage>;

export function send(server: string, credentials: Credentials, path: string, request: UpstreamRequest = {}) {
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
  return new Promise<IncomingMessage>((resolve, reject) => {
    const outgoing = (url.protocol === 'http:' ? httpRequest : httpsRequest)(url.origin, options, resolve);
    outgoing.on('error', reject).end(request.body);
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
