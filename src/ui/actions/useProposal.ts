import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useId } from 'react';
import { propose } from '../../actions/propose.ts';
import type { ActionRequest } from '../../engine/request.ts';
import { useHost } from '../host.ts';

/** Proposes once for each request. What the user is about to confirm must not change under them. */
export function useProposal(request: ActionRequest, revision?: unknown) {
  const host = useHost();
  const { data, error, isPlaceholderData } = useQuery({
    queryKey: ['proposal', useId(), request, revision],
    queryFn: () => propose(host, request),
    placeholderData: keepPreviousData,
    staleTime: Infinity,
    gcTime: 0,
    structuralSharing: false,
  });
  return { proposal: data, error, isCurrent: data !== undefined && !isPlaceholderData };
}
