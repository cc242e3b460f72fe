import type { Manifest, PolicyRule } from '../kube/objects.ts';
import { distinct, groupBy } from '../text/groupBy.ts';
import { listOf, someOf, t } from '../text/translate.ts';

/** One verb on one resource: the unit in which rules can be compared. */
export interface Right {
  clusterWide: boolean;
  group: string;
  resource: string;
  verb: string;
  names?: string[];
  /** Where it holds, if not across the cluster. */
  namespace?: string;
  /** Its `resource` is a path such as /metrics. */
  isUrl?: boolean;
  /** The binding that grants it. */
  through?: string;
  /** Every ServiceAccount has it. */
  isCommon?: boolean;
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
        ...nonResourceURLs.map((resource) => ({ group: '', resource, isUrl: true })),
      ];
      const names = resourceNames?.length ? resourceNames : undefined;
      return targets.flatMap((target) => verbs.map((verb) => ({ ...target, verb, clusterWide, names })));
    },
  );
}

/** Stands for a binding to a role that is missing or cannot be read. */
export const HOLDS_ROLE = 'hold the role';

const matches = (pattern: string, value: string) => pattern === '*' || pattern === value;

/** All that a rule can say to mean this resource. RBAC knows no `pods/*`. */
const resourcePatterns = (resource: string) =>
  resource.includes('/') ? [resource, '*', `*${resource.slice(resource.indexOf('/'))}`] : [resource, '*'];

const coversUrl = ({ resource: pattern }: Right, { resource: path }: Right) =>
  pattern.endsWith('*') ? path.startsWith(pattern.slice(0, -1)) : pattern === path;

export const covers = (held: Right, right: Right): boolean =>
  matches(held.verb, right.verb) &&
  matches(held.group, right.group) &&
  (held.clusterWide || (!right.clusterWide && held.namespace === right.namespace)) &&
  held.isUrl === right.isUrl &&
  (held.isUrl ? coversUrl(held, right) : resourcePatterns(right.resource).includes(held.resource)) &&
  (!held.names || (right.names?.every((name) => held.names?.includes(name)) ?? false));

export function beyond(rights: Right[], held: Right[]): Right[] {
  const byResource = groupBy(held, ({ resource, isUrl }) => (isUrl ? '*' : resource));
  return rights.filter(
    (right) =>
      !resourcePatterns(right.resource).some((key) =>
        byResource.get(key)?.some((other) => covers(other, right)),
      ),
  );
}

const READING = ['get', 'list', 'watch'];

export function escalationOf({ group, resource, verb, names, isUrl }: Right): string | undefined {
  if (isUrl) return undefined;
  const on = (wantedGroup: string, ...resources: string[]) =>
    matches(group, wantedGroup) && resources.some((name) => resourcePatterns(name).includes(resource));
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

function whereWords(rights: [Right, ...Right[]]): string {
  if (rights[0].clusterWide) return t('across the cluster');
  const namespaces = distinct(rights.flatMap(({ namespace }) => namespace ?? [])).sort();
  if (namespaces.length === 0) return t('in its namespace');
  return namespaces.length === 1
    ? t('in namespace {{namespace}}', { namespace: namespaces[0] })
    : t('in namespaces {{namespaces}}', { namespaces: someOf(namespaces, 10) });
}

function whatWords({ group, resource, names, isUrl }: Right): string {
  if (isUrl) return t('URL {{path}}', { path: resource });
  const what =
    (resource === '*' ? t('every resource') : resource) + (group && group !== '*' ? ` (${group})` : '');
  return names ? t('{{what}} named {{names}}', { what, names: listOf(names) }) : what;
}

/** One sentence for each set of resources that get the same verbs in the same places, escalations first. */
export function inWords(rights: Right[]): PermissionLine[] {
  const groups = <T>(items: T[], keyOf: (item: T) => unknown[]) => [
    ...groupBy(items, (item) => JSON.stringify(keyOf(item))).values(),
  ];
  const target = ({ clusterWide, group, resource, names, isUrl }: Right) => [
    clusterWide,
    group,
    resource,
    names,
    isUrl,
  ];
  const perPlace = groups(rights, (right) => [target(right), right.namespace]).map((same) => ({
    right: same[0],
    verbs: verbWords(new Set(same.map(({ verb }) => verb).sort())),
    escalation: same.map(escalationOf).find(Boolean),
  }));
  const perResource = groups(perPlace, ({ right, verbs }) => [target(right), verbs]).map(
    ([first, ...rest]) => ({
      ...first,
      where: whereWords([first.right, ...rest.map(({ right }) => right)]),
    }),
  );
  return groups(perResource, ({ verbs, where, escalation }) => [verbs, where, escalation])
    .map((same) => {
      const [{ verbs, where, escalation }] = same;
      const resources = listOf(same.map(({ right }) => whatWords(right)));
      return { text: t('{{verbs}} {{resources}} {{where}}', { verbs, resources, where }), escalation };
    })
    .sort((a, b) => Number(!a.escalation) - Number(!b.escalation));
}
