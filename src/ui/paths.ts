import { useMemo } from 'react';
import { nameOf, namespaceOf, type KubeObject } from '../kube/objects';
import type { PackageId } from '../olm/packages';
import { useHost } from './host';

export function usePaths() {
  const { basePath } = useHost();
  return useMemo(() => {
    const path = (...segments: string[]) => `${basePath}/${segments.map(encodeURIComponent).join('/')}`;
    return {
      catalog: path('catalog'),
      installed: path('installed'),
      plans: path('plans'),
      doctor: path('doctor'),
      plan: (plan: KubeObject) => path('plans', namespaceOf(plan), nameOf(plan)),
      planNamed: ({ namespace, name }: { namespace: string; name: string }) => path('plans', namespace, name),
      ownership: (namespace: string) => path('ownership', namespace),
      package: (id: PackageId) => path('catalog', id.catalogNamespace, id.catalog, id.name),
      install: (id: PackageId) => path('catalog', id.catalogNamespace, id.catalog, id.name, 'install'),
      operator: ({ namespace, name }: { namespace: string; name: string }) =>
        path('installed', namespace, name),
    };
  }, [basePath]);
}
