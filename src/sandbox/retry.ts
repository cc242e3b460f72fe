import { pause } from '../kube/pause.ts';
import { messageOf } from '../kube/transport.ts';

const PATIENCE_MS = 120_000;

/** Tries until the attempt neither throws nor gives a falsy answer. */
export async function retryUntil(
  subject: string,
  signal: AbortSignal,
  attempt: () => Promise<unknown>,
): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  let reason = 'it timed out';
  while (Date.now() < deadline) {
    signal.throwIfAborted();
    if (await attempt().catch((error: unknown) => void (reason = messageOf(error)))) return;
    await pause(100, signal);
  }
  throw new Error(`${subject} did not become ready: ${reason}`);
}
