import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { KubeClient } from '../../kube/client.ts';
import { Namespaces, Projects } from '../../kube/kinds.ts';
import { nameOf } from '../../kube/objects.ts';
import { ignoring } from '../../kube/transport.ts';
import { Subscriptions } from '../../olm/kinds.ts';
import { useHost, type Host } from '../host.ts';

/** OpenShift tells any user their projects. Elsewhere a restricted user has to name their namespaces. */
async function listNamespaces(client: KubeClient, known: string[]): Promise<string[]> {
  const listed =
    (await client.list({ kind: Namespaces, view: 'metadata' }).catch(ignoring(403))) ??
    (await client.list({ kind: Projects }).catch(ignoring(403, 404)));
  return listed?.map(nameOf) ?? known.toSorted();
}

/** The namespaces in which this user may see operators. */
export async function visibleNamespaces({ client, knownNamespaces }: Host): Promise<string[]> {
  const candidates = await listNamespaces(client, knownNamespaces);
  const allowed = await Promise.all(
    candidates.map((namespace) => client.may({ verb: 'list', kind: Subscriptions, namespace })),
  );
  return candidates.filter((_, index) => allowed[index]);
}

export function useVisibleNamespaces(enabled: boolean) {
  const host = useHost();
  return useQuery({
    queryKey: ['visible namespaces', host.knownNamespaces],
    queryFn: () => visibleNamespaces(host),
    staleTime: 60_000,
    enabled,
  });
}

export function useNamespaceNames(enabled: boolean): string[] {
  const { client, knownNamespaces } = useHost();
  const { data } = useQuery({
    queryKey: ['namespaces', knownNamespaces],
    queryFn: () => listNamespaces(client, knownNamespaces),
    placeholderData: keepPreviousData,
    staleTime: 0,
    enabled,
  });
  return data ?? [];
}

/** Tries one namespace, or the whole cluster. Where that is forbidden, tries the user's own namespaces. */
export async function whereAllowed<T>(
  host: Host,
  first: string | undefined,
  read: (namespace: string | undefined) => Promise<T>,
): Promise<{ namespace?: string; result: T }> {
  try {
    return { namespace: first, result: await read(first) };
  } catch (error) {
    ignoring(403)(error);
    for (const namespace of await visibleNamespaces(host)) {
      const result = await read(namespace).catch(ignoring(403));
      if (result !== undefined) return { namespace, result };
    }
    throw error;
  }
}
