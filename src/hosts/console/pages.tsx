import { NamespaceBar } from '@openshift-console/dynamic-plugin-sdk';
import { lazy, Suspense } from 'react';
import type { KubeObject } from '../../kube/objects.ts';
import { HubRoutes } from '../../ui/HubRoutes.tsx';
import { DialogLayer } from '../../ui/components/DialogLayer.tsx';
import { ConsoleHost } from './ConsoleHost.tsx';

const ObjectStatus = lazy(() => import('../../ui/operator/ObjectStatus.tsx'));
const HealthSummary = lazy(() => import('../../ui/installed/HealthSummary.tsx'));

export function Hub() {
  return (
    <ConsoleHost>
      <NamespaceBar />
      <HubRoutes />
    </ConsoleHost>
  );
}

export function StatusTab({ obj }: { obj?: KubeObject }) {
  return (
    <ConsoleHost>
      <Suspense>
        <DialogLayer>{obj && <ObjectStatus key={obj.metadata.uid} object={obj} />}</DialogLayer>
      </Suspense>
    </ConsoleHost>
  );
}

export function Health() {
  return (
    <ConsoleHost>
      <Suspense>
        <HealthSummary />
      </Suspense>
    </ConsoleHost>
  );
}
