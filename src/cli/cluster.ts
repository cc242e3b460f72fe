import { Catalogs } from '../catalog/catalogs.ts';
import type { Cluster } from '../engine/proposal.ts';
import type { KubeClient } from '../kube/client.ts';
import { CollectionStore } from '../kube/collectionStore.ts';
import type { Kind } from '../kube/kinds.ts';
import { apiVersionPath } from '../kube/query.ts';
import { ApiError, ignoring, messageOf } from '../kube/transport.ts';
import { watchOver } from '../kube/watch.ts';
import { connect, type Connection } from '../kubeconfig/connect.ts';
import type { KubeconfigChoice } from '../kubeconfig/load.ts';
import { Subscriptions } from '../olm/kinds.ts';
import { ClusterExtensions } from '../olm/v1/types.ts';

const TIMEOUT_MS = 10_000;

type Choice = KubeconfigChoice & { timeout?: number };

let connecting: ReturnType<typeof connectOnce> | undefined;

/** A command has one cluster, and a login through an exec plugin should happen once. */
export const connectToOlm = (choice: Choice) => (connecting ??= connectOnce(choice));

/** Connects, and turns each way that this fails into one sentence with the cause and the next step. */
async function connectOnce(choice: Choice): Promise<Connection & { hasClassic: boolean }> {
  const connection = await connect(
    choice,
    choice.timeout ? AbortSignal.timeout(Math.ceil(choice.timeout)) : undefined,
  );
  const timeoutMs = Math.min(TIMEOUT_MS, choice.timeout ?? Infinity);
  try {
    const serves = ({ apiVersion }: Kind) =>
      connection.client.json(apiVersionPath(apiVersion), {
        signal: AbortSignal.timeout(Math.ceil(timeoutMs)),
      });
    const hasClassic = (await serves(Subscriptions).catch(ignoring(404))) !== undefined;
    if (!hasClassic) await serves(ClusterExtensions);
    return { ...connection, hasClassic };
  } catch (cause) {
    const { name, cluster } = connection.context;
    const url = new URL(cluster.server);
    throw new Error(
      explain(cause, `${url.origin}${url.pathname.replace(/\/$/, '')} (context "${name}")`, timeoutMs),
      {
        cause,
      },
    );
  }
}

function explain(error: unknown, cluster: string, timeoutMs: number): string {
  if (error instanceof ApiError) {
    if (error.code === 404) {
      return `OLM is not installed on the cluster at ${cluster}; install it with "operator-sdk olm install", or pass another --context.`;
    }
    return [401, 403].includes(error.code)
      ? `You are not authorised by the cluster at ${cluster}, which refused your credentials with ${error.code}; log in again, or pass another --context.`
      : `The cluster at ${cluster} answered ${error.code} (${error.message}); check its health, or pass another --context.`;
  }
  const { code = '', name } = error as NodeJS.ErrnoException;
  if (/CERT|SIGNATURE/.test(code)) {
    return `The certificate of the cluster at ${cluster} is not trusted (${messageOf(error)}); check certificate-authority in your kubeconfig.`;
  }
  const reason = name === 'AbortError' ? `no answer in ${timeoutMs / 1000} s` : messageOf(error) || code;
  return `Cannot reach the cluster at ${cluster}: ${reason}; check that it is running and that your network or VPN is up, or pass another --context.`;
}

export async function clusterOf(options: Choice): Promise<Cluster> {
  const { client } = await connectToOlm(options);
  return clusterOver(client);
}

export const clusterOver = (client: KubeClient): Cluster => ({
  client,
  store: new CollectionStore(watchOver(client)),
  catalogs: new Catalogs().readerFor(client),
});
