import type { KubeClient } from './client';
import type { Kind } from './kinds';
import { apiVersionPath } from './query';
import { ignoring } from './transport';

interface AggregatedDiscovery {
  items?: {
    metadata: { name: string };
    versions?: { version: string; freshness?: string; resources?: { resource: string }[] }[];
  }[];
}

const AGGREGATED = ['v2', 'v2beta1']
  .map((version) => `application/json;g=apidiscovery.k8s.io;v=${version};as=APIGroupDiscoveryList`)
  .join(',');

/**
 * Every API that answers now, as `plural.group/version`. Any user may read this, also one who may not
 * read CRDs. Null before Kubernetes 1.27, which cannot say it in one reply.
 */
export async function servedApis(client: KubeClient): Promise<string[] | null> {
  const { items } = await client.json<AggregatedDiscovery>('/apis', {
    headers: { accept: `${AGGREGATED},application/json` },
  });
  if (!items) return null;
  return items.flatMap(({ metadata, versions = [] }) =>
    versions
      .filter(({ freshness }) => freshness !== 'Stale')
      .flatMap(({ version, resources = [] }) =>
        resources.map(({ resource }) => `${resource}.${metadata.name}/${version}`),
      ),
  );
}

export async function discoverKind(
  client: KubeClient,
  apiVersion: string,
  kind: string,
): Promise<Kind | undefined> {
  const list = await client
    .json<{ resources: { name: string; kind: string; namespaced: boolean }[] }>(apiVersionPath(apiVersion))
    .catch(ignoring(404));
  const found = list?.resources.find((resource) => resource.kind === kind && !resource.name.includes('/'));
  return found && { apiVersion, kind, plural: found.name, namespaced: found.namespaced };
}
