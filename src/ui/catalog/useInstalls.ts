import { useQuery } from '@tanstack/react-query';
import { useCallback, useMemo } from 'react';
import { seesInstallations } from '../../observer/copies.ts';
import { useStable, useView } from '../cluster/useSnapshot.ts';
import type { Install } from './installs.ts';

/** The installations that serve a namespace, or all. The doctor's code is fetched only once there is one. */
export function useInstalls(namespace: string | undefined): Install[] {
  const enabled = useView(useCallback((reader) => seesInstallations(reader, namespace), [namespace]));
  const { data: viewOf } = useQuery({
    queryKey: ['installs view'],
    queryFn: async () => (await import('./installs.ts')).installsView,
    staleTime: Infinity,
    enabled,
  });
  const view = useMemo(() => viewOf?.(namespace) ?? (() => undefined), [viewOf, namespace]);
  return useStable(useView(view) ?? []);
}
