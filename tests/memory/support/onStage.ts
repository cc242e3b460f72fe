import { Csvs } from '../../../src/olm/kinds.ts';
import { withCluster, type Cluster, type ClusterOptions } from '../cluster/cluster.ts';
import type { Change } from '../cluster/store.ts';
import {
  expectNoSecretInConfigMaps,
  expectNothingLeftBehind,
  expectNothingLost,
  expectNothingWentUnseen,
  expectOneAtATime,
  idOf,
} from './audit.ts';
import { operatorNamed, WITH_UPGRADE } from './estate.ts';
import { Stage } from './stage.ts';

export type Play<T> = (stage: Stage, cluster: Cluster) => Promise<T>;

const inventions = new Map<string, ReturnType<typeof operatorNamed>>();

/** A new version appears in its channel. */
export const publishUpgrade = ({ name }: Stage, cluster: Cluster): Promise<void> =>
  cluster.publish(
    inventions.getOrInsertComputed(`${name} 1.1`, () => operatorNamed(name, { channels: WITH_UPGRADE })),
  );

const lineOf = ({ at, actor, before, after }: Change) =>
  `${new Date(at).toISOString().slice(14, 23)} ${actor} ${before ? (after ? 'updates' : 'deletes') : 'creates'} ${idOf(after ?? before)} ${after?.status?.phase ?? ''}`;

/** Runs `play` with one operator in the catalog of a cluster in memory. A failure comes with what was written. */
export function onStage<T>(
  play: Play<T>,
  { name = 'alder', ...options }: ClusterOptions & { name?: string } = {},
): Promise<T> {
  const operators = [inventions.getOrInsertComputed(name, () => operatorNamed(name))];
  return withCluster({ operators, ...options }, async (cluster) => {
    const stage = new Stage(name, cluster);
    try {
      return await play(stage, cluster);
    } catch (error) {
      const history = cluster.store.journal.filter(
        ({ actor }) => !['kubelet', 'controller manager'].includes(actor),
      );
      if (process.env.OPERATOR_HUB_TEST_HISTORY) error.message += `\n${history.map(lineOf).join('\n')}`;
      throw error;
    }
  });
}

/** All that must hold once no action is unfinished, whatever happened on the way. */
export async function audit(
  stage: Stage,
  { settle, store }: Cluster,
  { allowTraces = false } = {},
): Promise<void> {
  await settle();
  const { journal } = store;
  const hasUpgraded = journal.some(
    ({ before, after }) => !before && after.kind === Csvs.kind && after.spec.replaces,
  );
  await expectNothingLost(stage, hasUpgraded);
  expectNothingWentUnseen(stage, journal);
  expectOneAtATime(stage, journal);
  expectNoSecretInConfigMaps(journal);
  if (!allowTraces) await expectNothingLeftBehind(stage, store.all());
}
