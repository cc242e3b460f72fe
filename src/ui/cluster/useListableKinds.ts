import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { listableKinds } from '../../kube/discovery.ts';
import { groupOf, type Kind } from '../../kube/kinds.ts';
import { useHost } from '../host.ts';

/** `revision` is anything whose change means that the cluster may serve other kinds now. */
export function useListableKinds(revision = '', enabled = true): Kind[] | undefined {
  const { client } = useHost();
  return useQuery({
    queryKey: ['listable kinds', revision],
    queryFn: () => listableKinds(client),
    placeholderData: keepPreviousData,
    enabled,
  }).data;
}

/** By `Kind`, or `group:version:Kind` with colons or tildes. */
export function findKind(kinds: Kind[] | undefined, reference: string): Kind | undefined {
  const parts = reference.split(/[:~]/);
  const group = parts.length > 2 ? parts[0]?.replace(/^core$/, '') : undefined;
  return kinds?.find((kind) => kind.kind === parts.at(-1) && groupOf(kind) === (group ?? groupOf(kind)));
}
