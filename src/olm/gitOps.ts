import type { KubeObject } from '../kube/objects.ts';

// app.kubernetes.io/instance is no sign: Argo CD can track by it, but every Helm chart sets it too.
const TOOLS = [
  { tool: 'Argo CD', mark: /^argocd\.argoproj\.io\/(instance|tracking-id)$/, manager: /^argocd/ },
  {
    tool: 'Flux',
    mark: /^(kustomize|helm)\.toolkit\.fluxcd\.io\/name$/,
    manager: /^(kustomize|helm)-controller$/,
  },
];

export function gitOpsToolOf({ metadata }: KubeObject): string | undefined {
  const marks = Object.keys({ ...metadata.labels, ...metadata.annotations });
  const managers = (metadata.managedFields ?? []).map(({ manager = '' }) => manager);
  return TOOLS.find(
    ({ mark, manager }) => marks.some((key) => mark.test(key)) || managers.some((name) => manager.test(name)),
  )?.tool;
}
