import type { IncomingMessage } from 'node:http';
import type { KubeClient } from '../kube/client.ts';
import type { OpenChanges } from '../kube/watch.ts';
import type { Upstream } from '../kubeconfig/upstream.ts';

/** The API server, as the user behind one request. */
export interface Caller {
  upstream: Upstream;
  client: KubeClient;
  /** A cheaper way to watch than the client's. */
  changes?: OpenChanges;
  /** When their token runs out, if that is known. */
  expiresAt?: number;
}

/** Says who a request is from, or throws an ApiError with the reason to refuse it. */
export type Identify = (request: IncomingMessage) => Caller | Promise<Caller>;
