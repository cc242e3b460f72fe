import { useQuery } from '@tanstack/react-query';
import type { Access } from '../../kube/client.ts';
import { useHost } from '../host.ts';

/** Undefined until the API server has answered. */
export function useAccess(access: Access): boolean | undefined {
  const { client } = useHost();
  return useQuery({ queryKey: ['access', access], queryFn: () => client.may(access) }).data;
}
