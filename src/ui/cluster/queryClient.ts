import { QueryClient } from '@tanstack/react-query';
import { hasCode } from '../../kube/transport.ts';

export const createQueryClient = () =>
  new QueryClient({
    defaultOptions: {
      queries: {
        // The cluster may be on this machine, so the browser's idea of being offline does not count.
        networkMode: 'always',
        staleTime: 10_000,
        retry: (failures, error) => failures < 1 && !hasCode(error, 400, 401, 403, 404),
        refetchInterval: ({ state }) => state.status === 'error' && 5000,
      },
      mutations: { networkMode: 'always' },
    },
  });
