import { useMemo } from 'react';
import { nameOf, namespaceOf, type KubeObject } from '../kube/objects.ts';
import { installationKey, type InstallationId, type Provider } from '../model/installation.ts';
import type { PackageId } from '../model/package.ts';
import { spellNamespace } from '../model/source.ts';
import { useHost } from './host.ts';

/** Stands in a path for the namespace of what has none. */
export const NO_NAMESPACE = '-';

const search = (params: Record<string, string>) => `?${new URLSearchParams(params).toString()}`;

export function usePaths() {
  const { basePath } = useHost();
  return useMemo(() => {
    const path = (...segments: string[]) => `${basePath}/${segments.map(encodeURIComponent).join('/')}`;
    return {
      catalog: path('catalog'),
      installed: path('installed'),
      plans: path('plans'),
      doctor: path('doctor'),
      sources: path('sources'),
      apis: path('apis'),
      apisOf: (id: InstallationId) => path('apis') + search({ operator: installationKey(id) }),
      newInstance: (api: string, provider: Provider, more?: Record<string, string>) =>
        path('instances', api, 'new') + search({ ...provider, ...more }),
      instance: (api: string, object: KubeObject, provider: Provider) =>
        path('instances', api, namespaceOf(object) || NO_NAMESPACE, nameOf(object)) + search(provider),
      plan: (plan: KubeObject) => path('plans', namespaceOf(plan), nameOf(plan)),
      planNamed: ({ namespace, name }: { namespace: string; name: string }) => path('plans', namespace, name),
      ownership: (namespace: string) => path('ownership', namespace),
      package: (id: PackageId) => path('catalog', spellNamespace(id.catalogNamespace), id.catalog, id.name),
      install: (id: PackageId) =>
        path('catalog', spellNamespace(id.catalogNamespace), id.catalog, id.name, 'install'),
      operator: (id: InstallationId) =>
        id.olm === 'v1' ? path('extensions', id.name) : path('installed', id.namespace, id.name),
    };
  }, [basePath]);
}
