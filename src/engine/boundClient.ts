import { KubeClient } from '../kube/client.ts';
import { ApiError, messageOf, type KubeRequest } from '../kube/transport.ts';
import { t } from '../text/translate.ts';
import { Unanswered } from './errors.ts';
import { TIMINGS } from './timings.ts';

interface Bounds {
  signal: AbortSignal;
  requestMs?: number;
  /** Wraps each request that changes the cluster. */
  write?: (send: () => Promise<Response>) => Promise<Response>;
}

const isWrite = (path: string, { method = 'GET' }: KubeRequest) =>
  method !== 'GET' && !/\/selfsubject\w*reviews$/.test(path);

/** A client whose every request ends with the signal, whether or not the API server answers. */
export function boundClient(
  { transport }: KubeClient,
  { signal, requestMs = TIMINGS.request, write = (send) => send() }: Bounds,
): KubeClient {
  async function send(path: string, request: KubeRequest): Promise<Response> {
    const ended = new AbortController();
    const end = () => ended.abort(signal.reason);
    const timer = setTimeout(
      () => ended.abort(new Error(t('no reply in {{seconds}} s', { seconds: requestMs / 1000 }))),
      requestMs,
    );
    signal.addEventListener('abort', end);
    try {
      signal.throwIfAborted();
      const response = await transport(path, { ...request, signal: ended.signal });
      // Read here, so that a reply that breaks off counts as none.
      const body = await response.arrayBuffer();
      return new Response(body.byteLength > 0 ? body : null, response);
    } catch (cause) {
      if (cause instanceof ApiError) throw cause;
      const reason = messageOf(ended.signal.aborted ? ended.signal.reason : cause);
      throw new Unanswered(
        signal.aborted ? reason : t('The cluster did not answer: {{reason}}.', { reason }),
        { cause },
      );
    } finally {
      clearTimeout(timer);
      signal.removeEventListener('abort', end);
    }
  }
  return new KubeClient((path, request = {}) =>
    isWrite(path, request) ? write(() => send(path, request)) : send(path, request),
  );
}

/** Aborts with `signal`, or after `ms`. Its reason is an error that says which. */
export function deadline(ms: number, signal?: AbortSignal): { signal: AbortSignal; clear: () => void } {
  const ended = new AbortController();
  const stopped = () => ended.abort(new Error(t('Stopped.')));
  const timer = setTimeout(() => ended.abort(new Error(t('Timed out.'))), ms);
  if (signal?.aborted) stopped();
  signal?.addEventListener('abort', stopped);
  return {
    signal: ended.signal,
    clear() {
      clearTimeout(timer);
      signal?.removeEventListener('abort', stopped);
    },
  };
}
