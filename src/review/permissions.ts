import type { Manifest, PolicyRule } from '../kube/objects.ts';
import type { Csv } from '../olm/types.ts';
import { textAt } from '../text/json.ts';
import { listOf, t } from '../text/translate.ts';

/** One verb on one resource: the unit in which rules can be compared. */
export interface Right {
  clusterWide: boolean;
  group: string;
  resource: string;
  verb: string;
  names?: string[];
}

export interface PermissionLine {
  text: string;
  /** Why this lets the operator do more than run itself. */
  escalation?: string;
}

export const rulesOf = (role: Manifest | undefined): PolicyRule[] =>
  Array.isArray(role?.rules) ? (role.rules as PolicyRule[]) : [];

export function rightsOf(rules: PolicyRule[], clusterWide: boolean): Right[] {
  return rules.flatMap(
    ({ verbs = [], apiGroups = [''], resources = [], resourceNames, nonResourceURLs = [] }) => {
      const targets = [
        ...apiGroups.flatMap((group) => resources.map((resource) => ({ group, resource }))),
        ...nonResourceURLs.map((resource) => ({ group: '', resource })),
      ];
      const names = resourceNames?.length ? resourceNames : undefined;
      return targets.flatMap((target) => verbs.map((verb) => ({ ...target, verb, clusterWide, names })));
    },
  );
}

/** What a CSV asks for, and what the bundle's own bindings grant. */
export function grantedRights(csv: Csv | undefined, manifests: Manifest[] = []): Right[] {
  const { permissions = [], clusterPermissions = [] } = csv?.spec.install?.spec ?? {};
  const bound = manifests
    .filter(({ kind }) => kind.endsWith('RoleBinding'))
    .flatMap((binding) => {
      const [kind, name = ''] = [textAt(binding, 'roleRef', 'kind'), textAt(binding, 'roleRef', 'name')];
      const role = manifests.find((found) => found.kind === kind && found.metadata.name === name);
      const rules = role ? rulesOf(role) : [{ verbs: [HOLDS_ROLE], resources: [name] }];
      return rightsOf(rules, binding.kind === 'ClusterRoleBinding');
    });
  return [
    ...rightsOf(
      permissions.flatMap(({ rules = [] }) => rules),
      false,
    ),
    ...rightsOf(
      clusterPermissions.flatMap(({ rules = [] }) => rules),
      true,
    ),
    ...bound,
  ];
}

// Stands for a binding to a role that the bundle does not ship, whose rules are not known here.
const HOLDS_ROLE = 'hold the role';

const matches = (pattern: string, value: string) => pattern === '*' || pattern === value;

const covers = (held: Right, right: Right) =>
  (held.clusterWide || !right.clusterWide) &&
  matches(held.group, right.group) &&
  matches(held.resource, right.resource) &&
  matches(held.verb, right.verb) &&
  (!held.names || (right.names?.every((name) => held.names?.includes(name)) ?? false));

export function beyond(rights: Right[], held: Right[]): Right[] {
  const byResource = new Map<string, Right[]>();
  for (const right of held)
    byResource.set(right.resource, [...(byResource.get(right.resource) ?? []), right]);
  return rights.filter(
    (right) =>
      ![right.resource, '*'].some((key) => byResource.get(key)?.some((other) => covers(other, right))),
  );
}

const READING = ['get', 'list', 'watch'];

function escalationOf({ group, resource, verb, names }: Right): string | undefined {
  const on = (wantedGroup: string, ...resources: string[]) =>
    matches(group, wantedGroup) && resources.some((name) => matches(resource, name));
  const does = (...verbs: string[]) => verbs.some((name) => matches(verb, name));
  const writes = does('create', 'update', 'patch');
  if (verb === HOLDS_ROLE)
    return ['cluster-admin', 'admin', 'edit'].includes(resource)
      ? t('has the rights of an administrator')
      : undefined;
  if (group === '*' && resource === '*' && writes) return t('can change anything');
  if (on('rbac.authorization.k8s.io', 'roles', 'clusterroles') && does('escalate', 'bind'))
    return t('can grant rights that it does not hold');
  if (on('', 'users', 'groups', 'serviceaccounts') && does('impersonate')) return t('can act as others');
  if (names) return undefined;
  if (on('', 'secrets') && does(...READING)) return t('can read Secrets');
  if (on('', 'pods/exec', 'nodes/proxy') && does('create', 'get')) return t('can run commands in containers');
  if (on('', 'serviceaccounts/token') && writes) return t('can get the tokens of ServiceAccounts');
  if (
    on('admissionregistration.k8s.io', 'mutatingwebhookconfigurations', 'validatingwebhookconfigurations') &&
    writes
  ) {
    return t('can intercept every write to the cluster');
  }
  return on('rbac.authorization.k8s.io', 'rolebindings', 'clusterrolebindings') && writes
    ? t('can hand its rights to others')
    : undefined;
}

function verbWords(verbs: Set<string>): string {
  if (verbs.has('*')) return t('do anything to');
  const words = { update: t('change'), patch: t('change'), deletecollection: t('delete') } as Record<
    string,
    string | undefined
  >;
  const reads = READING.every((verb) => verbs.has(verb));
  return listOf(
    new Set([...verbs].map((verb) => (reads && READING.includes(verb) ? t('read') : (words[verb] ?? verb)))),
  );
}

/** One sentence for each set of resources that get the same verbs, escalations first. */
export function inWords(rights: Right[]): PermissionLine[] {
  const perResource = new Map<string, Right[]>();
  for (const right of rights) {
    const key = JSON.stringify([right.clusterWide, right.group, right.resource, right.names]);
    perResource.set(key, [...(perResource.get(key) ?? []), right]);
  }
  const lines = new Map<string, { verbs: string; where: string; escalation?: string; resources: string[] }>();
  for (const same of perResource.values()) {
    const [{ clusterWide, group, resource, names }] = same as [Right];
    const line = {
      verbs: verbWords(new Set(same.map(({ verb }) => verb).sort())),
      where: clusterWide ? t('across the cluster') : t('in the namespaces that it watches'),
      escalation: same.map(escalationOf).find(Boolean),
    };
    const what =
      (resource === '*' ? t('every resource') : resource) + (group && group !== '*' ? ` (${group})` : '');
    const key = JSON.stringify(line);
    lines.set(key, {
      ...line,
      resources: [
        ...(lines.get(key)?.resources ?? []),
        names ? t('{{what}} named {{names}}', { what, names: listOf(names) }) : what,
      ],
    });
  }
  return [...lines.values()]
    .map(({ verbs, where, escalation, resources }) => ({
      text: t('{{verbs}} {{resources}} {{where}}', { verbs, resources: listOf(resources), where }),
      escalation,
    }))
    .sort((a, b) => Number(!a.escalation) - Number(!b.escalation));
}
