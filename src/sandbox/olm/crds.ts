import { Crds, groupOf, headerOf, type Kind } from '../../kube/kinds.ts';
import type { Crd } from '../../kube/objects.ts';
import { CatalogSources, Csvs, InstallPlans, OperatorGroups, Subscriptions } from '../../olm/kinds.ts';

const OPEN = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
const TEXT = { type: 'string' };

/** Looser than OLM's own CRDs: they check only the fields that a client must set. */
export function crdFor(
  kind: Kind,
  shortNames: string[],
  columns: Record<string, string>,
  spec: object = {},
): Crd {
  const version = {
    name: kind.apiVersion.split('/')[1] ?? '',
    served: true,
    storage: true,
    subresources: { status: {} },
    additionalPrinterColumns: Object.entries(columns).map(([name, jsonPath]) => ({
      name,
      jsonPath,
      type: 'string',
    })),
    schema: { openAPIV3Schema: { type: 'object', properties: { spec: { ...OPEN, ...spec }, status: OPEN } } },
  };
  const names = { kind: kind.kind, plural: kind.plural, shortNames, categories: ['olm'] };
  const group = groupOf(kind);
  return {
    ...headerOf(Crds, `${kind.plural}.${group}`),
    spec: { group, names, scope: kind.namespaced ? 'Namespaced' : 'Cluster', versions: [version] },
  };
}

export const OLM_CRDS = [
  crdFor(
    CatalogSources,
    ['catsrc'],
    { Display: '.spec.displayName', Type: '.spec.sourceType' },
    { required: ['sourceType'] },
  ),
  crdFor(
    Subscriptions,
    ['sub', 'subs'],
    { Package: '.spec.name', Source: '.spec.source', Channel: '.spec.channel' },
    {
      required: ['name', 'source', 'sourceNamespace'],
      properties: { name: TEXT, channel: TEXT, startingCSV: TEXT },
    },
  ),
  crdFor(
    InstallPlans,
    ['ip'],
    { CSV: '.spec.clusterServiceVersionNames[0]', Approval: '.spec.approval', Approved: '.spec.approved' },
    { required: ['approval', 'approved', 'clusterServiceVersionNames'] },
  ),
  crdFor(
    Csvs,
    ['csv', 'csvs'],
    {
      Display: '.spec.displayName',
      Version: '.spec.version',
      Replaces: '.spec.replaces',
      Phase: '.status.phase',
    },
    { required: ['displayName', 'install'] },
  ),
  crdFor(
    OperatorGroups,
    ['og'],
    {},
    {
      default: {},
      properties: {
        targetNamespaces: { type: 'array', items: TEXT },
        upgradeStrategy: { ...TEXT, default: 'Default' },
      },
    },
  ),
];
