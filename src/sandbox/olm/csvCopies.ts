import { Namespaces } from '../../kube/kinds.ts';
import { keyOf, nameOf, namespaceOf } from '../../kube/objects.ts';
import { ignoring } from '../../kube/transport.ts';
import { COPIED_FROM } from '../../olm/classic/csv.ts';
import { isGlobal, targetsOf } from '../../olm/classic/operatorGroups.ts';
import { Csvs } from '../../olm/kinds.ts';
import type { Csv } from '../../olm/types.ts';
import { GROUP_FAILURES } from './groups.ts';
import type { NamespaceState } from './namespaceState.ts';
import type { World } from './world.ts';

const SOURCE_VERSION = 'olm.operatorframework.io/sourceResourceVersion';

/** Keeps a copy of each of this namespace's CSVs in every other namespace that it watches. */
export async function reconcileCopies(
  { client }: World,
  { namespace, groups, csvs }: NamespaceState,
): Promise<void> {
  const existing = await client.list({
    kind: Csvs,
    labelSelector: `${COPIED_FROM}=${namespace}`,
    view: 'metadata',
  });
  const unwanted = new Map(existing.map((copy) => [keyOf(copy), copy]));
  const [group] = groups;
  const settled = csvs.filter(({ status }) => status?.phase && !GROUP_FAILURES.includes(status.reason ?? ''));
  const live = group && settled.length > 0 ? await client.list({ kind: Namespaces, view: 'metadata' }) : [];
  const targets = live
    .filter(({ metadata }) => !metadata.deletionTimestamp && metadata.name !== namespace)
    .map(nameOf)
    .filter((name) => group && (isGlobal(group) || targetsOf(group).includes(name)));
  for (const csv of settled) {
    const writes = targets.map(async (target) => {
      const copy = copyOf(csv, target);
      const old = unwanted.get(keyOf(copy));
      unwanted.delete(keyOf(copy));
      // Copies follow only the phases that last, to keep installs quick with many namespaces.
      const passing = ['Pending', 'InstallReady', 'Installing'].includes(csv.status?.phase ?? '');
      if (passing || old?.metadata.annotations?.[SOURCE_VERSION] === csv.metadata.resourceVersion) return;
      const written = await (old
        ? client.replace(Csvs, {
            ...copy,
            metadata: { ...copy.metadata, resourceVersion: old.metadata.resourceVersion },
          })
        : client.create(Csvs, copy).catch(ignoring(403, 409)));
      if (written) await client.replace(Csvs, { ...written, status: copy.status }, 'status');
    });
    await Promise.all(writes);
  }
  await Promise.all([...unwanted.values()].map((copy) => client.delete(Csvs, copy)));
}

function copyOf(csv: Csv, namespace: string): Csv {
  const annotations = Object.entries(csv.metadata.annotations ?? {}).filter(
    ([key]) => key !== 'olm.targetNamespaces',
  );
  return {
    ...csv,
    metadata: {
      name: nameOf(csv),
      namespace,
      labels: { ...csv.metadata.labels, [COPIED_FROM]: namespaceOf(csv) },
      annotations: {
        ...Object.fromEntries(annotations),
        [SOURCE_VERSION]: csv.metadata.resourceVersion ?? '',
      },
    },
    status: {
      ...csv.status,
      reason: 'Copied',
      message: `The operator is running in ${namespaceOf(csv)} but is managing this namespace`,
    },
  };
}
