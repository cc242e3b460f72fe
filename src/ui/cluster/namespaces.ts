import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { ignoring } from '../../kube/transport.ts';
import { listNamespaces, visibleNamespaces } from '../../observer/namespaces.ts';
import { useHost, type Host } from '../host.ts';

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
    for (const namespace of await visibleNamespaces(host.client, host.knownNamespaces)) {
      const result = await read(namespace).catch(ignoring(403));
      if (result !== undefined) return { namespace, result };
    }
    throw error;
  }
}
