import { nameOf } from '../../kube/objects.ts';
import { hasCode, messageOf } from '../../kube/transport.ts';
import { targetsOf } from '../../olm/classic/operatorGroups.ts';
import { isMet } from '../../olm/classic/status/csv.ts';
import { Csvs } from '../../olm/kinds.ts';
import type { Csv, CsvPhase } from '../../olm/types.ts';
import { timestamp } from '../kubelet/podStatus.ts';
import { groupFailure, requirementsOf } from './csvChecks.ts';
import { applyDeployments, deploymentTrouble } from './deployments.ts';
import { GROUP_FAILURES } from './groups.ts';
import type { NamespaceState } from './namespaceState.ts';
import { setStatus, type World } from './world.ts';

type Status = NonNullable<Csv['status']>;

const at = (phase: string, reason: string, message: string): CsvPhase => ({ phase, reason, message });

/** Moves a CSV on by one phase. The write brings it back for the next. */
export async function reconcileCsv(world: World, found: Csv, state: NamespaceState): Promise<void> {
  const successor = state.csvs.find(({ spec }) => spec.replaces === nameOf(found));
  if (successor?.status?.phase === 'Succeeded') return world.client.delete(Csvs, found);
  const csv = await annotate(world, found, state);
  const next: Status = successor
    ? at('Replacing', 'BeingReplaced', `being replaced by csv: ${nameOf(successor)}`)
    : ((await groupFailure(world, csv, state.groups)) ?? (await nextPhase(world, csv, state)));
  const { phase, reason, message } = next;
  const moved = phase !== csv.status?.phase || reason !== csv.status?.reason;
  const entry = { phase, reason, message, lastTransitionTime: timestamp() };
  const history = moved && { ...entry, conditions: [...(csv.status?.conditions ?? []), entry].slice(-20) };
  await setStatus(world, Csvs, csv, { ...csv.status, ...next, ...history });
}

async function annotate({ client }: World, csv: Csv, { groups, namespace }: NamespaceState): Promise<Csv> {
  const [group, second] = groups;
  if (!group || second) return csv;
  const annotations = {
    'olm.operatorGroup': nameOf(group),
    'olm.operatorNamespace': namespace,
    'olm.targetNamespaces': targetsOf(group).join(),
  };
  const unchanged = Object.entries(annotations).every(
    ([key, value]) => csv.metadata.annotations?.[key] === value,
  );
  return unchanged ? csv : client.patch(Csvs, csv, { metadata: { annotations } });
}

async function nextPhase(world: World, csv: Csv, { subscriptions }: NamespaceState): Promise<Status> {
  const current = csv.status ?? {};
  const config = subscriptions.find(({ status }) => status?.currentCSV === nameOf(csv))?.spec.config;
  if (!current.phase || current.phase === 'Replacing' || GROUP_FAILURES.includes(current.reason ?? '')) {
    return at('Pending', 'RequirementsUnknown', 'requirements not yet checked');
  }
  if (current.phase === 'Pending') {
    const requirementStatus = await requirementsOf(world, csv);
    return requirementStatus.every(isMet)
      ? {
          ...at('InstallReady', 'AllRequirementsMet', 'all requirements found, attempting install'),
          requirementStatus,
        }
      : {
          ...at('Pending', 'RequirementsNotMet', "one or more requirements couldn't be found"),
          requirementStatus,
        };
  }
  if (current.phase === 'InstallReady' || current.reason === 'InstallComponentFailed') {
    try {
      await applyDeployments(world, csv, config);
      return at('Installing', 'InstallSucceeded', 'waiting for install components to report healthy');
    } catch (error) {
      if (!hasCode(error, 400, 422)) throw error;
      return at('Failed', 'InstallComponentFailed', `install strategy failed: ${messageOf(error)}`);
    }
  }
  const trouble = await deploymentTrouble(world, csv, config);
  if (!trouble) return at('Succeeded', 'InstallSucceeded', 'install strategy completed with no errors');
  if (current.phase === 'Succeeded') return at('Failed', 'ComponentUnhealthy', trouble.message);
  return trouble.reinstall || current.phase === 'Failed'
    ? at('Pending', 'NeedsReinstall', trouble.message)
    : at('Installing', 'InstallWaiting', trouble.message);
}
