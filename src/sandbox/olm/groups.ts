import { Namespaces } from '../../kube/kinds.ts';
import { matchesSelector } from '../../kube/labels.ts';
import { nameOf } from '../../kube/objects.ts';
import { apiId, apisOf } from '../../olm/classic/csv.ts';
import { hasSelector, PROVIDED_APIS, providedApisOf, targetsOf } from '../../olm/classic/operatorGroups.ts';
import { OperatorGroups } from '../../olm/kinds.ts';
import type { Csv } from '../../olm/types.ts';
import type { NamespaceState } from './namespaceState.ts';
import { setStatus, type World } from './world.ts';

export const GROUP_FAILURES = [
  'NoOperatorGroup',
  'TooManyOperatorGroups',
  'UnsupportedOperatorGroup',
  'InterOperatorGroupOwnerConflict',
];

const isMember = ({ status }: Csv) => status?.phase && !GROUP_FAILURES.includes(status.reason ?? '');

/** Resolves each group's targets, and records the APIs that its members provide. */
export async function reconcileGroups(world: World, { groups, csvs }: NamespaceState): Promise<void> {
  const provided = [
    ...new Set(csvs.filter(isMember).flatMap(({ spec }) => apisOf(spec, 'owned').map(apiId))),
  ].sort();
  for (const group of groups) {
    const selecting = hasSelector(group) && !group.spec?.targetNamespaces?.length;
    const namespaces = selecting
      ? (await world.client.list({ kind: Namespaces }))
          .filter(({ metadata }) => matchesSelector(group.spec?.selector ?? {}, metadata.labels))
          .map(nameOf)
      : targetsOf(group);
    await setStatus(world, OperatorGroups, group, {
      namespaces,
      lastUpdated: group.metadata.creationTimestamp,
    });
    if (!group.spec?.staticProvidedAPIs && providedApisOf(group).join() !== provided.join()) {
      await world.client.patch(OperatorGroups, group, {
        metadata: { annotations: { [PROVIDED_APIS]: provided.join() } },
      });
    }
  }
}
