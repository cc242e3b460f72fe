import { useQuery } from '@tanstack/react-query';
import { lazy, Suspense, useEffect, useMemo, useState } from 'react';
import type { Session } from '../../server/protocol.ts';
import { t } from '../../text/translate.ts';
import { HubRoutes } from '../../ui/HubRoutes.tsx';
import { Notice } from '../../ui/components/PageStates.tsx';
import { HostContext, type Host } from '../../ui/host.ts';
import { Shell } from './Shell.tsx';
import { createBackend, fetchSession } from './backend.ts';
import { useStored } from './useStored.ts';

const LoginPage = lazy(() => import('./LoginPage.tsx'));

const REMEMBERED_NAMESPACES = 20;
const SESSION_CHECK_MS = 30_000;

export function App() {
  const { data, error } = useQuery({
    queryKey: ['session'],
    queryFn: fetchSession,
    // Asking is also what renews a login.
    refetchInterval: ({ state }) => ((state.data?.user ?? state.error) ? SESSION_CHECK_MS : false),
    refetchIntervalInBackground: true,
  });
  const [first, setFirst] = useState(data);
  if (data && !first) setFirst(data);
  // Nothing that was fetched for one user may show to the next.
  const changedUser = first?.user !== data?.user;
  useEffect(() => {
    if (changedUser) location.reload();
  }, [changedUser]);

  if (changedUser) return null;
  if (data?.login)
    return (
      <Suspense>
        <LoginPage oidc={data.login.oidc} cluster={data.cluster} />
      </Suspense>
    );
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
  const [backend] = useState(createBackend);
  const [activeNamespace, setActiveNamespace] = useState<string>();
  const [remembered = '', remember] = useStored(`namespaces/${session.cluster}/${session.user ?? ''}`);
  const host = useMemo((): Host => {
    const knownNamespaces = [...new Set([session.namespace ?? '', ...remembered.split(' ')])].filter(Boolean);
    return { ...backend, basePath: '', activeNamespace, knownNamespaces };
  }, [backend, session.namespace, remembered, activeNamespace]);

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
