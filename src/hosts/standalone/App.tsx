import { useQuery } from '@tanstack/react-query';
import { useMemo, useState } from 'react';
import type { Session } from '../../server/protocol';
import { t } from '../../text/translate';
import { Notice } from '../../ui/components/PageStates';
import { HostContext, type Host } from '../../ui/host';
import { HubRoutes } from '../../ui/HubRoutes';
import { backend, fetchSession } from './backend';
import { Shell } from './Shell';
import { useStored } from './useStored';

const REMEMBERED_NAMESPACES = 20;

export function App() {
  const { data, error } = useQuery({ queryKey: ['session'], queryFn: fetchSession, staleTime: Infinity });
  if (data) return <Hub session={data} />;
  return (
    error && (
      <Notice title={t('The operator-hub server does not answer')} status="danger">
        {error.message}
      </Notice>
    )
  );
}

function Hub({ session }: { session: Session }) {
  const [activeNamespace, setActiveNamespace] = useState<string>();
  const [remembered = '', remember] = useStored(`namespaces/${session.cluster}`);
  const host = useMemo((): Host => {
    const knownNamespaces = [...new Set([session.namespace ?? '', ...remembered.split(' ')])].filter(Boolean);
    return { ...backend, basePath: '', activeNamespace, knownNamespaces };
  }, [session.namespace, remembered, activeNamespace]);

  function chooseNamespace(name: string | undefined) {
    setActiveNamespace(name);
    if (name && !host.knownNamespaces.includes(name))
      remember([name, ...host.knownNamespaces].slice(0, REMEMBERED_NAMESPACES).join(' '));
  }

  return (
    <HostContext.Provider value={host}>
      <Shell session={session} onNamespace={chooseNamespace}>
        <HubRoutes />
      </Shell>
    </HostContext.Provider>
  );
}
