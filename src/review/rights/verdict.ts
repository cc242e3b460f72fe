import { ClusterRoleBindings, ClusterRoles } from '../../kube/kinds.ts';
import { OperatorGroups } from '../../olm/kinds.ts';
import { distinct } from '../../text/groupBy.ts';
import { listOf, sentences, t } from '../../text/translate.ts';
import { covers, escalationOf, type Right } from '../permissions.ts';

export interface RightsVerdict {
  /** Null where what could not be read might make it one. */
  clusterAdmin: boolean | null;
  summary: string;
}

const RBAC = 'rbac.authorization.k8s.io';
const WRITING = ['create', 'update', 'patch'];
// RoleBindings cannot grant anything across the cluster.
const DECISIVE = [ClusterRoles.kind, ClusterRoleBindings.kind, OperatorGroups.kind];
const WORKLOADS = {
  '': ['pods', 'replicationcontrollers'],
  apps: ['deployments', 'daemonsets', 'statefulsets', 'replicasets'],
  batch: ['jobs', 'cronjobs'],
};

/** The first of the rights that allows one of these verbs on one of these resources, across the cluster. */
const finderIn =
  (rights: Right[]) => (verbs: string[], group: string, resources: string[], name?: string) => {
    const wanted = verbs.flatMap((verb) =>
      resources.map((resource) => ({
        clusterWide: true,
        group,
        resource,
        verb,
        names: name ? [name] : undefined,
      })),
    );
    return rights.find((held) => wanted.some((right) => covers(held, right)));
  };

/** The first way in which these rights can be turned into all rights with API calls alone. */
function wayToAdmin(rights: Right[]): { reason: string; right: Right } | undefined {
  const may = finderIn(rights);
  const ways: [string, Right | undefined][] = [
    [t('do anything'), may(['*'], '*', ['*'])],
    [t('change any resource'), may(WRITING, '*', ['*'])],
    [
      t('bind any role'),
      may(WRITING, RBAC, ['clusterrolebindings', 'rolebindings']) &&
        may(['bind'], RBAC, ['clusterroles'], 'cluster-admin'),
    ],
    [
      t('add any right to a ClusterRole'),
      (may(['update', 'patch'], RBAC, ['clusterroles']) ??
        (may(['create'], RBAC, ['clusterroles']) && may(WRITING, RBAC, ['clusterrolebindings']))) &&
        may(['escalate'], RBAC, ['clusterroles']),
    ],
    [t('act as any user'), may(['impersonate'], '', ['users'])],
    [
      t('act as any ServiceAccount'),
      may(['impersonate'], '', ['serviceaccounts']) ?? may(['create'], '', ['serviceaccounts/token']),
    ],
  ];
  const [reason = '', right] = ways.find(([, found]) => found) ?? [];
  return right && { reason, right };
}

export type SweepingPower = 'cluster-admin' | 'all-secrets';

/** The greater of the two powers that put a whole cluster at stake, if these rights hold one. */
export function sweepingPowerOf(rights: Right[]): SweepingPower | undefined {
  const clusterWide = rights.filter((right) => right.clusterWide);
  if (wayToAdmin(clusterWide)) return 'cluster-admin';
  return finderIn(clusterWide)(['get', 'list', 'watch'], '', ['secrets']) && 'all-secrets';
}

function powersOf(rights: Right[]): string[] {
  const may = finderIn(rights);
  const runsPods = Object.entries(WORKLOADS).some(([group, resources]) =>
    may(group ? WRITING : ['create'], group, resources),
  );
  return distinct([
    ...rights.flatMap((right) => escalationOf(right) ?? []),
    ...(runsPods ? [t('can run pods as any ServiceAccount')] : []),
  ]);
}

/** `unread` names the kinds that the rights were worked out without. */
export function verdictOn(rights: Right[], unread: string[]): RightsVerdict {
  const clusterWide = rights.filter((right) => right.clusterWide);
  const way = wayToAdmin(clusterWide);
  const gap =
    unread.length > 0 &&
    t('It may hold more than is listed: {{kinds}} could not all be read.', {
      kinds: listOf(unread.map((kind) => `${kind}s`)),
    });
  if (way) {
    const values = { reason: way.reason, through: way.right.through };
    const verdict = t('In effect a cluster admin, because it may {{reason}} ({{through}}).', values);
    return { clusterAdmin: true, summary: sentences(verdict, gap) };
  }
  const isKnown = !unread.some((kind) => DECISIVE.includes(kind));
  const powers = powersOf(clusterWide);
  return {
    clusterAdmin: isKnown ? false : null,
    summary: sentences(
      isKnown ? t('Not a cluster admin.') : t('Whether it is a cluster admin is unknown.'),
      powers.length > 0 && t('Across the cluster, it {{powers}}.', { powers: listOf(powers) }),
      gap,
    ),
  };
}
