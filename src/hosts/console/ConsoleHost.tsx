import { useActiveNamespace } from '@openshift-console/dynamic-plugin-sdk';
import { QueryClientProvider } from '@tanstack/react-query';
import { useEffect, useMemo, useState, type ReactNode } from 'react';
import { groupOf } from '../../kube/kinds.ts';
import type { KubeObject } from '../../kube/objects.ts';
import { createQueryClient } from '../../ui/cluster/queryClient.ts';
import { HostContext, type Host } from '../../ui/host.ts';
import { createBackend } from './backend.ts';
import { useImpersonation } from './impersonation.ts';
import { useConsoleLanguage } from './language.ts';

const ALL_PROJECTS = '#ALL_NS#';

function objectPath(object: KubeObject): string {
  const { name, namespace } = object.metadata;
  const model = [groupOf(object) || 'core', object.apiVersion.split('/').at(-1), object.kind].join('~');
  return `/k8s/${[...(namespace ? ['ns', namespace] : ['cluster']), model, name].map(encodeURIComponent).join('/')}`;
}

/** Everything cached belongs to one identity and one language, and goes when either changes. */
export function ConsoleHost({ children }: { children: ReactNode }) {
  const language = useConsoleLanguage();
  const impersonation = useImpersonation();
  return (
    <Caches key={[language, impersonation].join()} impersonation={impersonation}>
      {children}
    </Caches>
  );
}

function Caches({ impersonation, children }: { impersonation?: string[]; children: ReactNode }) {
  const [queryClient] = useState(createQueryClient);
  const [backend] = useState(() => createBackend(impersonation));
  useEffect(() => () => backend.observer.close(), [backend]);
  const [project] = useActiveNamespace();
  const host = useMemo((): Host => {
    const activeNamespace = project && project !== ALL_PROJECTS ? project : undefined;
    return {
      ...backend,
      basePath: '/operator-hub',
      objectPath,
      activeNamespace,
      knownNamespaces: activeNamespace ? [activeNamespace] : [],
    };
  }, [backend, project]);
  return (
    <QueryClientProvider client={queryClient}>
      <HostContext.Provider value={host}>{children}</HostContext.Provider>
    </QueryClientProvider>
  );
}
