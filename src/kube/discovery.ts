import type { KubeClient } from './client.ts';
import type { Kind } from './kinds.ts';
import { apiVersionPath } from './query.ts';
import { ignoring } from './transport.ts';

interface Resource {
  resource: string;
  scope: string;
  verbs: string[];
  responseKind?: { kind: string };
}

interface AggregatedDiscovery {
  items?: {
    metadata: { name?: string };
    versions?: { version: string; freshness?: string; resources?: Resource[] }[];
  }[];
}

const AGGREGATED = ['v2', 'v2beta1']
  .map((version) => `application/json;g=apidiscovery.k8s.io;v=${version};as=APIGroupDiscoveryList`)
  .join(',');

const discover = (client: KubeClient, root: string) =>
  client.json<AggregatedDiscovery>(root, { headers: { accept: `${AGGREGATED},application/json` } });

/**
 * Every API that answers now, as `plural.group/version`. Any user may read this, also one who may not
 * read CRDs. Null before Kubernetes 1.27, which cannot say it in one reply.
 */
export async function servedApis(client: KubeClient): Promise<string[] | null> {
  const { items } = await discover(client, '/apis');
  if (!items) return null;
  return items.flatMap(({ metadata, versions = [] }) =>
    versions
      .filter(({ freshness }) => freshness !== 'Stale')
      .flatMap(({ version, resources = [] }) =>
        resources.map(({ resource }) => `${resource}.${metadata.name ?? ''}/${version}`),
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

/** Every kind that can be listed, in the version that the cluster prefers. */
export async function listableKinds(client: KubeClient): Promise<Kind[]> {
  const groups = (await Promise.all([discover(client, '/api'), discover(client, '/apis')])).flatMap(
    ({ items }) => {
      if (!items) throw new Error('This needs Kubernetes 1.27 or later.');
      return items;
    },
  );
  return groups.flatMap(({ metadata, versions = [] }) => {
    const kinds = versions.flatMap(({ version, resources = [] }) =>
      resources
        .filter(({ verbs }) => verbs.includes('list'))
        .map(({ resource, scope, responseKind }) => ({
          apiVersion: [metadata.name, version].filter(Boolean).join('/'),
          kind: responseKind?.kind ?? resource,
          plural: resource,
          namespaced: scope === 'Namespaced',
        })),
    );
    return kinds.filter(({ plural }, index) => kinds.findIndex((other) => other.plural === plural) === index);
  });
}
