import {
  ClusterRoleBindings,
  ClusterRoles,
  groupOf,
  headerOf,
  Pods,
  RoleBindings,
  Roles,
  ServiceAccounts,
} from '../../../kube/kinds.ts';
import { namespaceOf, type Pod } from '../../../kube/objects.ts';
import { stop } from '../../../review/concern.ts';
import { inWords, rightsOf } from '../../../review/permissions.ts';
import { distinct } from '../../../text/groupBy.ts';
import { listOf, sentences, t } from '../../../text/translate.ts';
import { describeDenial, isGrantedNow, missingRoles, ruleFor, type Denial } from '../../denials.ts';
import type { Examination } from '../../examination.ts';
import { deleting, type Edit, type Repair } from '../../repair.ts';

const MAX_DESCRIBED = 5;

/** Undefined once every right has been granted. */
export function explainDenials(exam: Examination, denials: Denial[]) {
  const lacking = denials.filter((denial) => !isGrantedNow(exam, denial));
  if (lacking.length === 0) return undefined;
  const roles = distinct(lacking.flatMap((denial) => missingRoles(exam, denial)));
  const rules = distinct(lacking.map((denial) => JSON.stringify(ruleFor(denial)))).join(', ');
  return {
    lacking,
    roleIsMissing: roles.length > 0,
    message: sentences(...distinct(lacking.map(describeDenial)).slice(0, MAX_DESCRIBED), ...roles),
    remedy:
      roles.length > 0
        ? t('Restore that role from the manifests that first created it.')
        : t('Grant exactly {{rules}}, or move to a version that asks for it. Never grant cluster-admin.', {
            rules,
          }),
  };
}

/** A log is the operator's own word, so only its own ServiceAccount is ever granted anything, and only by choice. */
export function granting(pod: Pod, denials: Denial[], restart: boolean): Repair[] {
  const account = {
    kind: ServiceAccounts.kind,
    namespace: namespaceOf(pod),
    name: pod.spec.serviceAccountName ?? 'default',
  };
  const own = denials.filter(
    ({ user }) => user === `system:serviceaccount:${account.namespace}:${account.name}`,
  );
  if (own.length === 0) return [];
  const edits = own.flatMap((denial): Edit[] => {
    const { namespace, verb, resource, group } = denial;
    const name = ['operator-hub', account.namespace, account.name, verb, resource.replace('/', '.'), group]
      .filter(Boolean)
      .join(':');
    const [role, binding] = namespace ? [Roles, RoleBindings] : [ClusterRoles, ClusterRoleBindings];
    const roleRef = { apiGroup: groupOf(role), kind: role.kind, name };
    return [
      { do: 'create', kind: role, object: { ...headerOf(role, name, namespace), rules: [ruleFor(denial)] } },
      {
        do: 'create',
        kind: binding,
        object: { ...headerOf(binding, name, namespace), roleRef, subjects: [account] },
      },
    ];
  });
  const rights = own.map(
    (denial) =>
      `${JSON.stringify(ruleFor(denial))} ${denial.namespace ? t('in {{namespace}}', { namespace: denial.namespace }) : t('across the cluster')}`,
  );
  const escalations = inWords(rightsOf(own.map(ruleFor), true)).flatMap(({ escalation }) => escalation ?? []);
  const message = sentences(
    t("This grants {{name}} {{rights}}. Only the operator's own log says that it needs this.", {
      name: account.name,
      rights: listOf(rights),
    }),
    escalations.length > 0 && t('It then {{escalations}}.', { escalations: listOf(distinct(escalations)) }),
  );
  return [
    {
      action: 'edit',
      title: t('Grant the missing rule'),
      risk: stop('widens-permissions', message),
      edits: [...edits, ...(restart ? deleting(Pods, pod) : [])],
    },
  ];
}
