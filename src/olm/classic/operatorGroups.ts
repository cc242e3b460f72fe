import { namespaceOf } from '../../kube/objects.ts';
import { listOf, t } from '../../text/translate.ts';
import { ALL_NAMESPACES } from '../bundle/installModes.ts';
import type { OperatorGroup } from '../types.ts';

export const PROVIDED_APIS = 'olm.providedAPIs';

export function hasSelector({ spec }: OperatorGroup): boolean {
  const { matchLabels = {}, matchExpressions = [] } = spec?.selector ?? {};
  return Object.keys(matchLabels).length + matchExpressions.length > 0;
}

/** The spec decides where it can, because the status lags behind an edit. */
export function targetsOf(group: OperatorGroup): string[] {
  const listed = group.spec?.targetNamespaces ?? [];
  if (listed.length > 0) return [...new Set(listed)].sort();
  return hasSelector(group) ? (group.status?.namespaces ?? []).toSorted() : [ALL_NAMESPACES];
}

export const isGlobal = (group: OperatorGroup): boolean => targetsOf(group).includes(ALL_NAMESPACES);

export const hasTargets = (group: OperatorGroup, targets: string[]): boolean =>
  JSON.stringify(targetsOf(group)) === JSON.stringify(targets.toSorted());

export const providedApisOf = (group: OperatorGroup): string[] =>
  group.metadata.annotations?.[PROVIDED_APIS]?.split(',').filter(Boolean) ?? [];

/** OLM counts a group's own namespace among its targets when it looks for overlap. */
export function overlaps(group: OperatorGroup, namespace: string, targets: string[]): boolean {
  const theirs = [...targetsOf(group), namespaceOf(group)];
  const ours = [...targets, namespace];
  return [...theirs, ...ours].includes(ALL_NAMESPACES) || ours.some((target) => theirs.includes(target));
}

export function describeTargets(targets: string[]): string {
  if (targets.length === 0) return t('no namespace');
  return targets.includes(ALL_NAMESPACES) ? t('all namespaces') : listOf(targets);
}
