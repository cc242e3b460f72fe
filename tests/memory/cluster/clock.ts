import { hash } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { setImmediate as afterMicrotasks } from 'node:timers/promises';
import { gunzipSync, gzipSync } from 'node:zlib';
import { vi } from 'vitest';

// The product loads these when it first needs them, and the clock would not wait for that.
import.meta.glob(['../../../src/{actions,engine,review}/**/*.ts', '!**/*.test.ts'], { eager: true });

export const MINUTE = 60_000;

const START = Date.UTC(2027, 0, 1);
const LONGEST_MS = 180 * MINUTE;

/** `AbortSignal.timeout` on the fake clock. Those that end in the same second share one timer. */
function fakeTimeouts(): (ms: number) => AbortSignal {
  const bySecond = new Map<number, AbortSignal>();
  return (ms) =>
    bySecond.getOrInsertComputed(Math.ceil((Date.now() + ms) / 1000), (second) => {
      const timeout = new AbortController();
      setMaxListeners(0, timeout.signal);
      const reason = () => new DOMException('The operation was aborted due to timeout', 'TimeoutError');
      setTimeout(() => timeout.abort(reason()), second * 1000 - Date.now());
      return timeout.signal;
    });
}

/** Node compresses on another thread, which the clock would not wait for either. */
const onThisThread = (convert: (bytes: Buffer) => Buffer) =>
  class extends TransformStream {
    constructor() {
      const chunks: Uint8Array[] = [];
      super({
        transform: (chunk) => void chunks.push(chunk),
        flush: (output) => output.enqueue(convert(Buffer.concat(chunks))),
      });
    }
  };

/** Runs `body` on a clock that jumps to the next timer whenever all else waits. One at a time. */
export async function onFakeClock<T>(body: () => Promise<T>, now = START): Promise<T> {
  const { timeout } = AbortSignal;
  vi.useFakeTimers({
    now,
    toFake: ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval', 'Date', 'performance'],
  });
  AbortSignal.timeout = fakeTimeouts();
  vi.stubGlobal('CompressionStream', onThisThread(gzipSync));
  vi.stubGlobal('DecompressionStream', onThisThread(gunzipSync));
  try {
    let ended = false;
    const result = body().finally(() => (ended = true));
    result.catch(() => undefined);
    for (await afterMicrotasks(); !ended; await afterMicrotasks()) {
      if (Date.now() - now > LONGEST_MS) throw new Error('Still waiting after three simulated hours.');
      if (vi.getTimerCount() === 0) throw new Error('Waiting for something that no timer will bring.');
      vi.advanceTimersToNextTimer();
    }
    return await result;
  } finally {
    AbortSignal.timeout = timeout;
    vi.unstubAllGlobals();
    vi.useRealTimers();
  }
}

/** Numbers from 0 up to 1 that follow from the seed. */
export function seeded(seed: number): () => number {
  let count = 0;
  return () => hash('sha256', `${seed}/${count++}`, 'buffer').readUInt32BE() / 2 ** 32;
}
