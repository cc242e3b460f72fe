import { ClusterRoleBindings, ClusterRoles, ServiceAccounts } from '../../kube/kinds.ts';
import { matchesSelector } from '../../kube/labels.ts';
import {
  nameOf,
  namespaceOf,
  type LabelSelector,
  type Manifest,
  type PolicyRule,
} from '../../kube/objects.ts';
import { distinct, groupBy } from '../../text/groupBy.ts';
import { listAt, textAt } from '../../text/json.ts';
import { objectId, type Rbac } from '../evidence.ts';
import { HOLDS_ROLE, rightsOf, rulesOf, type Right } from '../permissions.ts';

export interface Account {
  namespace: string;
  name: string;
}

const EVERY_ACCOUNT = ['Group system:authenticated', 'Group system:serviceaccounts'];

// Kubernetes keeps it so, which is known without reading it.
const CLUSTER_ADMIN: PolicyRule[] = [
  { apiGroups: ['*'], resources: ['*'], verbs: ['*'] },
  { nonResourceURLs: ['*'], verbs: ['*'] },
];

export const isBinding = ({ kind }: Manifest): boolean => kind.endsWith('RoleBinding');

export const rbacKey = (kind: string, name: string, namespace: string): string =>
  `${kind} ${kind.startsWith('Cluster') ? '' : namespace}/${name}`;

export const keyInRbac = (object: Manifest): string =>
  rbacKey(object.kind, nameOf(object), namespaceOf(object));

/** A binding's subjects, such as `Group auditors` or `ServiceAccount shop/web`. */
export const subjectsOf = (binding: Manifest): string[] =>
  listAt(binding, 'subjects').map((subject) => {
    const [kind = '', name = ''] = [textAt(subject, 'kind'), textAt(subject, 'name')];
    const namespace = textAt(subject, 'namespace') || namespaceOf(binding);
    return kind === ServiceAccounts.kind ? `${kind} ${namespace}/${name}` : `${kind} ${name}`;
  });

/** Every subject that stands for this account. */
export const subjectsFor = ({ namespace, name }: Account): string[] => [
  `${ServiceAccounts.kind} ${namespace}/${name}`,
  `User system:serviceaccount:${namespace}:${name}`,
  `Group system:serviceaccounts:${namespace}`,
  ...EVERY_ACCOUNT,
];

/** Answers as the API server's RBAC authorizer does. */
export class Authorizer {
  readonly unread: string[];
  private readonly byKey: Map<string, Manifest>;
  private readonly bySubject: Map<string, Manifest[]>;
  private readonly clusterRoles: Manifest[];

  constructor({ objects, unread }: Rbac) {
    this.unread = unread;
    this.byKey = new Map(objects.map((object) => [keyInRbac(object), object]));
    const latest = [...this.byKey.values()];
    this.bySubject = groupBy(latest.filter(isBinding), subjectsOf);
    this.clusterRoles = latest.filter(({ kind }) => kind === ClusterRoles.kind);
  }

  /** What any of these accounts may do. */
  rightsOf(accounts: Account[]): Right[] {
    const bindings = accounts.flatMap(subjectsFor).flatMap((subject) => this.bySubject.get(subject) ?? []);
    return distinct(bindings).flatMap((binding) => this.grantedBy(binding));
  }

  grantedBy(binding: Manifest): Right[] {
    const clusterWide = binding.kind === ClusterRoleBindings.kind;
    const [kind = '', name = ''] = [textAt(binding, 'roleRef', 'kind'), textAt(binding, 'roleRef', 'name')];
    const role = this.byKey.get(rbacKey(kind, name, namespaceOf(binding)));
    const rules = role
      ? this.rulesIn(role, new Set())
      : kind === ClusterRoles.kind && name === 'cluster-admin'
        ? CLUSTER_ADMIN
        : [{ verbs: [HOLDS_ROLE], resources: [name] }];
    const origin = {
      namespace: clusterWide ? undefined : binding.metadata.namespace,
      through: objectId(binding),
      isCommon: subjectsOf(binding).some((subject) => EVERY_ACCOUNT.includes(subject)),
    };
    return rightsOf(rules, clusterWide)
      .filter(({ isUrl }) => clusterWide || !isUrl)
      .map((right) => ({ ...right, ...origin }));
  }

  /** Kubernetes replaces an aggregating role's own rules with those of the roles that it selects. */
  private rulesIn(role: Manifest, seen: Set<Manifest>): PolicyRule[] {
    if (seen.has(role)) return [];
    seen.add(role);
    const selectors = listAt(role, 'aggregationRule', 'clusterRoleSelectors') as LabelSelector[];
    if (selectors.length === 0) return rulesOf(role);
    return this.clusterRoles
      .filter(({ metadata }) => selectors.some((selector) => matchesSelector(selector, metadata.labels)))
      .flatMap((part) => this.rulesIn(part, seen));
  }
}
