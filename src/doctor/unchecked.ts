import { Crds, Deployments, groupOf, Pods, type Kind } from '../kube/kinds.ts';
import { namespaceOf } from '../kube/objects.ts';
import { CatalogSources, Csvs, InstallPlans, OperatorGroups, Subscriptions } from '../olm/kinds.ts';
import { distinct, groupBy } from '../text/groupBy.ts';
import { someOf, t } from '../text/translate.ts';
import type { OlmPart } from './causes/olmDown.ts';
import type { Examination, Need } from './examination.ts';
import { operatorKey } from './finding.ts';

const NEEDED_EVERYWHERE = [Subscriptions, InstallPlans, Csvs, OperatorGroups, Deployments, Pods];

function topicOf(need: Need): string | undefined {
  switch (need.what) {
    case 'log':
      return t('pod logs');
    case 'review':
      return t('what InstallPlan {{name}} would change', { name: operatorKey(need.plan) });
    case 'instances':
      return t('the objects of {{name}}', { name: need.crd });
    case 'objects':
      return groupOf(need.query.kind).endsWith('openshift.io') ? undefined : `${need.query.kind.kind}s`;
  }
}

/** Silence about these is not a clean bill of health. */
export function uncheckedIn({ snapshot, scope, needs, answers }: Examination, olm: OlmPart[]): string[] {
  const namespaces = distinct(
    [...snapshot.list(Subscriptions, scope.namespace), ...snapshot.list(Csvs, scope.namespace)].map(
      namespaceOf,
    ),
  );
  const unseen = [
    ...NEEDED_EVERYWHERE.flatMap((kind) => {
      const where = namespaces.filter((namespace) => !snapshot.sees(kind, namespace));
      return where.length > 0
        ? [t('{{kinds}} in {{namespaces}}', { kinds: `${kind.kind}s`, namespaces: someOf(where, 3) })]
        : [];
    }),
    ...[Crds, ...(namespaces.length > 0 ? [CatalogSources] : [])]
      .filter((kind: Kind) => !snapshot.sees(kind) && snapshot.list(kind).length === 0)
      .map(({ kind }) => `${kind}s`),
  ];
  const unanswered = [...needs.values()].flatMap((need) => {
    const { unread, concerns = [] } = answers(need) ?? {};
    const reason = unread ?? concerns.find(({ code }) => code === 'unchecked')?.message;
    const topic = reason === undefined ? undefined : topicOf(need);
    return reason && topic ? [{ topic, reason }] : [];
  });
  return [
    ...(unseen.length > 0 ? [t('Could not be read: {{what}}.', { what: unseen.join('; ') })] : []),
    ...(olm.length === 0
      ? [t("OLM's own Deployments are not in sight, so whether it runs is not known.")]
      : []),
    ...[...groupBy(unanswered, ({ reason }) => reason)].map(
      ([reason, same]) => `${reason} (${someOf(distinct(same.map(({ topic }) => topic)), 12)})`,
    ),
  ];
}
