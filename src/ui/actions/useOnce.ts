import { useQuery } from '@tanstack/react-query';
import { useId } from 'react';
import type { KubeClient } from '../../kube/client.ts';
import { useHost } from '../host.ts';

/** Reads once for this component. What the user is about to confirm must not change under them. */
export function useOnce<T>(read: (client: KubeClient) => Promise<T>) {
  const { client } = useHost();
  return useQuery({
    queryKey: ['once', useId()],
    queryFn: () => read(client),
    staleTime: Infinity,
    gcTime: 0,
    structuralSharing: false,
  });
}
