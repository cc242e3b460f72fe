import type { ClientRequest, IncomingMessage } from 'node:http';

export interface Patience {
  /** After this long without a byte, the server is asked whether it is alive. */
  quietMs: number;
  /** How long it has to say so. */
  checkMs: number;
  /** Even a live server gets no longer, because this one connection may be dead. */
  longestMs: number;
}

// client-go gives a TLS handshake 10 s, and the API server ends a request by itself after 60 s.
export const PATIENCE: Patience = { quietMs: 5000, checkMs: 10_000, longestMs: 120_000 };

const STREAMS = /[?&](watch|follow)=(true|1)(&|$)/;

/**
 * Calls `giveUp` if a request hears nothing and the server is not alive. A deadline alone could not tell a
 * frozen server from a large list. A watch may be silent for as long as it likes, once it has begun.
 */
export function whenSilent(
  outgoing: ClientRequest,
  isAlive: () => Promise<boolean>,
  { quietMs, longestMs }: Patience,
  giveUp: (seconds: number) => void,
): () => void {
  let reply: IncomingMessage | undefined;
  let heardAt = performance.now();
  let isOver = false;
  const hear = () => void (heardAt = performance.now());
  const timer = setInterval(() => void check(), quietMs).unref();

  async function check(): Promise<void> {
    // With bytes still to be read, it is the reader who is slow.
    if (reply?.complete || reply?.readableLength) hear();
    const since = heardAt;
    const silence = () => performance.now() - since;
    if (silence() < quietMs / 2 || (silence() < longestMs && (await isAlive()))) return;
    if (!isOver && since === heardAt) giveUp(Math.round(silence() / 1000));
  }

  function stop(): void {
    isOver = true;
    clearInterval(timer);
    outgoing.socket?.off('data', hear);
  }

  outgoing.once('close', stop).once('response', (incoming) => {
    reply = incoming;
    hear();
    if (STREAMS.test(outgoing.path)) stop();
    else if (!incoming.complete) outgoing.socket?.on('data', hear);
  });
  return stop;
}
