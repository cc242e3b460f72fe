import { ClusterRoleBindings, ClusterRoles, RoleBindings, Roles, ServiceAccounts } from '../kube/kinds.ts';
import type { PolicyRule } from '../kube/objects.ts';
import { objectId } from '../review/evidence.ts';
import { beyond, rightsOf, rulesOf } from '../review/permissions.ts';
import { textAt } from '../text/json.ts';
import { t } from '../text/translate.ts';
import type { Examination } from './examination.ts';
import { operatorKey } from './finding.ts';

/** A request that RBAC refused, read from the API server's message. */
export interface Denial {
  user: string;
  verb: string;
  resource: string;
  group: string;
  /** Absent at the cluster scope. */
  namespace?: string;
  /** Roles that a binding of this user names, and that do not exist. */
  missingRoles: string[];
  /** The API server's words alone, without the rest of the line. */
  text: string;
}

const DENIAL =
  /User "([^"]+)" cannot ([a-z]+) resource "([\w./-]+)" in API group "([\w.-]*)" (?:in the namespace "([\w-]+)"|at the cluster scope)((?:: RBAC: \[?|, )(?:cluster)?role\.rbac\.authorization\.k8s\.io "[^"]+" not found)*/g;

export function denialsIn(line: string): Denial[] {
  return [...line.matchAll(DENIAL)].map(
    ([text, user = '', verb = '', resource = '', group = '', namespace]) => ({
      ...{ user, verb, resource, group, namespace, text },
      missingRoles: [...text.matchAll(/(cluster)?role\.rbac\.authorization\.k8s\.io "([^"]+)"/g)].map(
        ([, cluster, name = '']) => `${cluster ? 'ClusterRole' : 'Role'} ${name}`,
      ),
    }),
  );
}

export function missingKindIn(line: string): { kind: string; where: string; text: string } | undefined {
  const [text, kind = '', where = ''] =
    /no matches for kind "(\w+)" in (?:versions?|group) \[?"([\w./-]*)"/.exec(line) ?? [];
  return text === undefined ? undefined : { kind, where, text };
}

export function serviceAccountOf({ user }: Denial): { namespace: string; name: string } | undefined {
  const [, namespace, name] = /^system:serviceaccount:([^:]+):([^:]+)$/.exec(user) ?? [];
  return namespace && name ? { namespace, name } : undefined;
}

export function describeDenial(denial: Denial): string {
  const { verb, group, namespace, user } = denial;
  const account = serviceAccountOf(denial);
  const who = account ? `${ServiceAccounts.kind} ${operatorKey(account)}` : user;
  const resource = group ? `${denial.resource} (${group})` : denial.resource;
  return namespace
    ? t('{{who}} may not {{verb}} {{resource}} in {{namespace}}.', { who, verb, resource, namespace })
    : t('{{who}} may not {{verb}} {{resource}} across the cluster.', { who, verb, resource });
}

/** Controllers watch whatever they list, so that is the next thing to be refused. */
export const ruleFor = ({ group, resource, verb }: Denial): PolicyRule => ({
  apiGroups: [group],
  resources: [resource],
  verbs: verb === 'list' ? ['list', 'watch'] : [verb],
});

/** The bindings that apply to a refused request, each with its role: `null` if that does not exist. */
function grantsFor(exam: Examination, denial: Denial) {
  const account = serviceAccountOf(denial);
  const isOurs = (subject: unknown) =>
    textAt(subject, 'kind') === ServiceAccounts.kind &&
    textAt(subject, 'name') === account?.name &&
    textAt(subject, 'namespace') === account?.namespace;
  const bindings = [
    ...(exam.objects({ kind: ClusterRoleBindings }) ?? []),
    ...((denial.namespace && exam.objects({ kind: RoleBindings, namespace: denial.namespace })) || []),
  ].filter(({ subjects }) => Array.isArray(subjects) && subjects.some(isOurs));
  return bindings.map((binding) => {
    const name = textAt(binding, 'roleRef', 'name') ?? '';
    const kind = textAt(binding, 'roleRef', 'kind') === Roles.kind ? Roles : ClusterRoles;
    const found = exam.objects({ kind, name, namespace: kind.namespaced ? denial.namespace : undefined });
    return { binding, roleId: `${kind.kind} ${name}`, role: found && (found[0] ?? null) };
  });
}

/** A log keeps the refusals of a right that has been granted since. */
export function isGrantedNow(exam: Examination, denial: Denial): boolean {
  const held = grantsFor(exam, denial).flatMap(({ role }) => rightsOf(rulesOf(role ?? undefined), true));
  const { group, resource, verb } = denial;
  return beyond([{ group, resource, verb, clusterWide: true }], held).length === 0;
}

// Kubernetes keeps these in being, even where a file leaves them out.
const BUILT_IN_ROLE = / (system:.*|cluster-admin|admin|edit|view|extension-apiserver-authentication-reader)$/;

/** One sentence for each role that a binding names in vain. */
export function missingRoles(exam: Examination, denial: Denial): string[] {
  const dangling = grantsFor(exam, denial).filter(
    ({ role, roleId }) =>
      denial.missingRoles.includes(roleId) || (role === null && !BUILT_IN_ROLE.test(roleId)),
  );
  return [
    ...dangling.map(({ binding, roleId }) =>
      t('{{binding}} names {{role}}, which does not exist.', { binding: objectId(binding), role: roleId }),
    ),
    ...denial.missingRoles
      .filter((role) => !dangling.some(({ roleId }) => roleId === role))
      .map((role) => t('A binding names {{role}}, which does not exist.', { role })),
  ];
}
