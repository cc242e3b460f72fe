import { addAbortListener } from 'node:events';

/** Stops waiting when the signal aborts, with the error that Node's own functions give. */
export async function abortable<T>(pending: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  const aborted = Promise.withResolvers<never>();
  using _listener =
    signal &&
    addAbortListener(signal, () =>
      aborted.reject(new DOMException('The operation was aborted', 'AbortError')),
    );
  return await Promise.race([pending, aborted.promise]);
}
