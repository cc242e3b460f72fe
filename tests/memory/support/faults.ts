import { pause } from '../../../src/kube/pause.ts';
import type { Call } from '../cluster/api.ts';
import type { Fault } from './tab.ts';

/** A fault, and whether it has come about. */
export type Armed = Fault & { happened?: boolean };

type Request = Parameters<Fault>[1];

const brokenLink = () => new TypeError('fetch failed');

/** Does `instead` for the first request that `isIt`. */
export function once(isIt: (request: Request) => boolean, instead: Fault): Armed {
  const fault: Armed = (send, request) => {
    if (fault.happened || !isIt(request)) return send();
    fault.happened = true;
    return instead(send, request);
  };
  return fault;
}

export const atWrite = (nth: number) => (request: Request) => request.write === nth;

export const atRead = (nth: number) => {
  let reads = 0;
  return ({ write, call }: Request) => !write && call.verb !== 'watch' && ++reads === nth;
};

export const isCheck = ({ verb, plural, name }: Call): boolean =>
  verb === 'get' && plural === 'configmaps' && name.startsWith('operator-hub-action-');

/** At the nth look at an intent, such as precedes each write. */
export const atCheck = (nth: number) => {
  let checks = 0;
  return ({ call }: Request) => isCheck(call) && ++checks === nth;
};

/** The process dies before it sends that request, or with the reply on its way. Nothing of it reaches the cluster again. */
export function death(isIt: (request: Request) => boolean, when: 'before' | 'after'): Armed {
  const fault: Armed = async (send, request) => {
    if (fault.happened) throw brokenLink();
    if (!isIt(request)) return send();
    fault.happened = true;
    if (when === 'after') await (await send()).text();
    request.tab.cancel();
    throw brokenLink();
  };
  return fault;
}

export const silence = ({ signal }: Request): Promise<never> =>
  new Promise((_resolve, reject) => {
    if (signal?.aborted) reject(signal.reason);
    signal?.addEventListener('abort', () => reject(signal.reason));
  });

export const LOSSES: Record<string, Fault> = {
  'the request is lost': () => Promise.reject(brokenLink()),
  'the reply is lost': async (send) => (await send(), Promise.reject(brokenLink())),
  'the reply never comes': async (send, request) => (await send(), silence(request)),
  'a proxy answers 504 in its place': async (send) => (
    await send(),
    new Response('Gateway Timeout', { status: 504 })
  ),
};

/** The tab sleeps with the reply to that request on its way, until `meanwhile` has ended. */
export function sleep(isIt: (request: Request) => boolean, meanwhile: () => Promise<unknown>): Armed {
  let asleep: Promise<unknown> | undefined;
  let since = Infinity;
  const fault: Armed = async (send, request) => {
    // A tab falls asleep between two tasks, so what the last task sends still goes out.
    if (Date.now() > since) await asleep;
    const fallsAsleep = isIt(request);
    const response = await send();
    if (fallsAsleep) {
      fault.happened = true;
      since = Date.now();
      asleep = pause(5000).then(meanwhile);
    }
    await asleep;
    return response;
  };
  return fault;
}
