import { ApiError, type Transport } from '../../../src/kube/transport.ts';
import { parseCall, type Call, type Feed } from './api.ts';

const REASONS = { 403: 'Forbidden', 404: 'NotFound', 409: 'Conflict', 422: 'Invalid' };
const NO_HEADERS = new Headers();
const encoder = new TextEncoder();

/** Most of a Response's cost is its stream, so that is made only for those who ask for it. */
const reply = (status: number, text: string) =>
  ({
    status,
    ok: status < 300,
    headers: NO_HEADERS,
    json: async () => JSON.parse(text),
    text: async () => text,
    arrayBuffer: async () => encoder.encode(text).buffer,
    get body() {
      return new Response(text).body;
    },
  }) as unknown as Response;

function failure({ code, message }: ApiError): Response {
  const reason = message.endsWith('already exists') ? 'AlreadyExists' : REASONS[code];
  return reply(code, JSON.stringify({ kind: 'Status', status: 'Failure', code, reason, message }));
}

function stream(feed: Feed, { url }: Call, lagMs: () => number, signal?: AbortSignal): Response {
  let stop: () => void;
  const body = new ReadableStream({
    start(controller) {
      let [lines, flushing] = ['', undefined];
      function flush() {
        controller.enqueue(encoder.encode(lines));
        [lines, flushing] = ['', undefined];
      }
      const unfollow = feed((event) => {
        lines += `${JSON.stringify(event)}\n`;
        flushing ??= setTimeout(flush, lagMs());
      });
      const onAbort = () => (stop(), controller.error(signal.reason));
      const seconds = Number(url.searchParams.get('timeoutSeconds') ?? 1800);
      const ending = setTimeout(() => (stop(), controller.close()), seconds * 1000);
      signal?.addEventListener('abort', onAbort);
      stop = () => {
        unfollow();
        [flushing, ending].forEach(clearTimeout);
        signal?.removeEventListener('abort', onAbort);
      };
    },
    cancel: () => stop(),
  });
  return { status: 200, ok: true, body } as Response;
}

/** Puts an API behind a Transport. A text is sent as it is, and events are sent after `lagMs`. */
export function transportTo(answer: (call: Call) => object | string | Feed, lagMs: () => number): Transport {
  return async (path, request) => {
    request?.signal?.throwIfAborted();
    const call = parseCall(path, request);
    try {
      const result = answer(call);
      if (typeof result === 'function') return stream(result as Feed, call, lagMs, request?.signal);
      return reply(200, typeof result === 'string' ? result : JSON.stringify(result));
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      return failure(error);
    }
  };
}
