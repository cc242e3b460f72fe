import type { IncomingHttpHeaders } from 'node:http';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { ApiError } from '../kube/transport.ts';
import { refusalOf } from './apiPath.ts';
import { KUBERNETES_PATH } from './protocol.ts';

// Nothing else crosses: no cookie, credential, impersonation or upgrade header.
const REQUEST_HEADERS = ['accept', 'accept-encoding', 'content-type', 'if-none-match'];
const REPLY_HEADERS = [
  'content-type',
  'content-encoding',
  'content-length',
  'etag',
  'retry-after',
  'warning',
  'vary',
];

// The API server's own limit.
const MAX_BODY_BYTES = 3 * 1024 * 1024;

const pick = (headers: IncomingHttpHeaders, names: string[]) =>
  Object.fromEntries(names.flatMap((name) => (headers[name] === undefined ? [] : [[name, headers[name]]])));

/** Aborts when the browser goes away before its reply is complete. */
export function untilClosed(reply: FastifyReply): AbortSignal {
  const gone = new AbortController();
  reply.raw.once('close', () => {
    if (!reply.raw.writableFinished) gone.abort();
  });
  return gone.signal;
}

export function kubernetesProxy(app: FastifyInstance): void {
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', { parseAs: 'buffer', bodyLimit: MAX_BODY_BYTES }, (_request, body, done) =>
    done(null, body),
  );
  app.route<{ Body: Buffer | undefined }>({
    method: ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'],
    url: `${KUBERNETES_PATH}/*`,
    bodyLimit: MAX_BODY_BYTES,
    exposeHeadRoute: false,
    async handler({ url, method, headers, body, caller }, reply) {
      const path = url.slice(KUBERNETES_PATH.length);
      const refusal = url.startsWith(`${KUBERNETES_PATH}/`) ? refusalOf(path) : 'The path is malformed.';
      if (refusal) throw new ApiError(403, refusal);
      const answer = await caller.upstream(path, {
        method,
        body,
        headers: pick(headers, REQUEST_HEADERS),
        signal: untilClosed(reply),
      });
      return reply
        .code(answer.statusCode ?? 502)
        .headers({
          ...pick(answer.headers, REPLY_HEADERS),
          'cache-control': answer.headers.etag ? 'private, no-cache' : 'no-store',
        })
        .send(answer);
    },
  });
}
