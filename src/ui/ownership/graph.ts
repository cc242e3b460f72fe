import { Graph, layout } from '@dagrejs/dagre';
import type { PlanOwnership } from '../../olm/classic/ownership.ts';
import { t } from '../../text/translate.ts';

export const NODE = { width: 220, height: 46 };
const CRDS_SHOWN = 3;

export interface GraphNode {
  id: string;
  kind: string;
  name: string;
  /** Gone, stale or superseded. */
  flaw?: string;
}

export interface GraphEdge {
  from: string;
  to: string;
  /** An owner that the plan installs nothing for. */
  stranger?: boolean;
}

export function planMarks({ current, superseded, stale }: PlanOwnership): string[] {
  return [current && t('current'), superseded && t('superseded'), stale && t('stale')].filter(
    (mark) => mark !== false,
  );
}

/** Subscriptions, then plans, then CSVs, then CRDs, laid out from left to right. */
export function layOut(
  plans: PlanOwnership[],
  subscriptions: string[],
  crdsOf: (csvName: string) => string[],
) {
  const nodes = new Map<string, GraphNode>();
  const edges: GraphEdge[] = [];
  const node = (kind: string, name: string, flaw?: string, id = `${kind} ${name} ${flaw ?? ''}`) => {
    nodes.set(id, { id, kind, name, flaw });
    return id;
  };
  for (const name of subscriptions) node('Subscription', name);
  for (const ownership of plans) {
    const { plan, owners, installsFor, csvs, stale, superseded } = ownership;
    const planId = node(
      'InstallPlan',
      plan.metadata.name,
      stale || superseded ? planMarks(ownership).join(', ') : undefined,
    );
    for (const { name, exists } of owners) {
      edges.push({
        from: node('Subscription', name, exists ? undefined : t('gone')),
        to: planId,
        stranger: !exists || !installsFor.includes(name),
      });
    }
    for (const name of installsFor.filter(
      (found) => !owners.some((owner) => owner.exists && owner.name === found),
    )) {
      edges.push({ from: node('Subscription', name), to: planId });
    }
    for (const { name, exists } of csvs) {
      const csvId = node('CSV', name, exists ? undefined : t('not installed'));
      edges.push({ from: planId, to: csvId });
      const crds = crdsOf(name);
      const shown =
        crds.length > CRDS_SHOWN
          ? [node('CRD', t('{{total}} CRDs', { total: crds.length }), undefined, `CRDs ${name}`)]
          : crds.map((crd) => node('CRD', crd));
      edges.push(...shown.map((to) => ({ from: csvId, to })));
    }
  }

  const graph = new Graph()
    .setGraph({ rankdir: 'LR', nodesep: 14, ranksep: 70, marginx: 2, marginy: 2 })
    .setDefaultEdgeLabel(() => ({}));
  for (const id of nodes.keys()) graph.setNode(id, { ...NODE });
  for (const { from, to } of edges) graph.setEdge(from, to);
  layout(graph);
  const centreOf = (id: string) => graph.node(id) as { x: number; y: number };
  const { width, height } = graph.graph() as { width: number; height: number };
  return { nodes: [...nodes.values()], edges, centreOf, width, height };
}
