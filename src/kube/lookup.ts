import { textAt } from '../text/json.ts';
import type { KubeClient } from './client.ts';
import { discoverKind, servedApis } from './discovery.ts';
import { Pods, type Kind } from './kinds.ts';
import { resourcePath } from './query.ts';
import { expectOk } from './transport.ts';

/** Answers questions about a cluster: the live one, or one that was saved to a file. */
export interface Lookup extends Pick<KubeClient, 'list' | 'find'> {
  kindOf: (apiVersion: string, kind: string) => Promise<Kind | undefined>;
  /** False only where it is known that the cluster lacks this API. */
  serves: (apiVersion: string, kind: string) => Promise<boolean>;
  /** From discovery, as `plural.group/version`. Null where that cannot be told. */
  servedApis: () => Promise<ReadonlySet<string> | null>;
  kubernetesVersion: () => Promise<string | undefined>;
  /** A container's last lines, each after its timestamp. */
  log: (request: LogRequest) => Promise<string>;
}

export interface LogRequest {
  namespace: string;
  pod: string;
  container: string;
  /** Of its run before the last restart. */
  previous: boolean;
}

export const LOG_LINES = 200;
const LOG_BYTES = 256 * 1024;
const LOG_TIMEOUT_MS = 15_000;

export const logKey = ({ namespace, pod, container, previous }: LogRequest): string =>
  `${namespace}/${pod}/${container}/${previous ? 'previous' : 'current'}`;

/** It remembers what discovery said, so make a new one for each job. */
export function liveLookup(client: KubeClient): Lookup {
  const kinds = new Map<string, Promise<Kind | undefined>>();
  function kindOf(apiVersion: string, kind: string) {
    const key = `${apiVersion}/${kind}`;
    const found = kinds.get(key) ?? discoverKind(client, apiVersion, kind);
    kinds.set(key, found);
    return found;
  }
  return {
    list: (query) => client.list(query),
    find: (kind, name, namespace) => client.find(kind, name, namespace),
    kindOf,
    serves: async (apiVersion, kind) => (await kindOf(apiVersion, kind)) !== undefined,
    servedApis: () => servedApis(client).then((served) => served && new Set(served)),
    kubernetesVersion: async () => textAt(await client.json('/version'), 'gitVersion'),
    log: (request) => readLog(client, request, LOG_LINES),
  };
}

async function readLog(client: KubeClient, request: LogRequest, lines: number): Promise<string> {
  const { namespace, pod, container, previous } = request;
  const params = new URLSearchParams({
    container,
    previous: String(previous),
    timestamps: 'true',
    tailLines: String(lines),
    limitBytes: String(LOG_BYTES),
  });
  const path = `${resourcePath(Pods, namespace, pod)}/log?${params.toString()}`;
  const response = await expectOk(client.transport(path, { signal: AbortSignal.timeout(LOG_TIMEOUT_MS) }));
  const bytes = await response.arrayBuffer();
  // The kubelet keeps to the limit by cutting off the newest lines, which are those that say why.
  return bytes.byteLength >= LOG_BYTES && lines > 1
    ? readLog(client, request, Math.ceil(lines / 4))
    : new TextDecoder().decode(bytes);
}
