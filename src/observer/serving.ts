import type { Diagnosed } from '../doctor/diagnose.ts';
import { healthOf } from '../model/health.ts';
import type { Installation } from '../model/installation.ts';
import { ALL_NAMESPACES } from '../olm/bundle/installModes.ts';
import { operatorsFromCopies } from '../olm/classic/installation.ts';
import { subscriptionsQuery } from '../olm/classic/operators.ts';
import { Csvs } from '../olm/kinds.ts';
import { distinct } from '../text/groupBy.ts';
import { lookAtCopies } from './copies.ts';
import type { Live, View } from './view.ts';

type Listed = Live & { installations: (Installation | Diagnosed)[] };

/**
 * Narrows a view of the whole cluster to the installations that run in a namespace or watch it. Those whose own
 * namespace the user may not read are added from their copied CSVs.
 */
export function serving<T extends Listed>(namespace: string | undefined, everywhere: View<T>): View<T> {
  const serves = ({ namespace: home, targets }: Installation) =>
    !namespace || [home, ...targets].some((target) => target === namespace || target === ALL_NAMESPACES);
  return (reader) => {
    const copies = lookAtCopies(reader, namespace);
    if (copies?.loading) return undefined;
    const copied = copies ? operatorsFromCopies(copies.snapshot, copies.targets) : [];
    const homes = distinct(copied.map((found) => found.namespace)).filter(
      (home) => reader.collection(subscriptionsQuery(home)).state !== 'forbidden',
    );
    if (homes.some((home) => reader.collection(subscriptionsQuery(home)).state === 'loading'))
      return undefined;
    // A user may have hundreds of namespaces, and each takes a dozen watches.
    const ownNamespaces = () => {
      const own = namespace ? [namespace] : reader.ownNamespaces();
      return own && distinct([...own, ...homes]);
    };
    const seen = everywhere({ ...reader, ownNamespaces });
    if (!seen) return undefined;
    const unseen = copied
      .filter((found) => !seen.snapshot.sees(Csvs, found.namespace))
      .map((found): Diagnosed => ({ ...found, findings: [], health: healthOf(found) }));
    return {
      ...seen,
      ...(namespace &&
        copies && { main: reader.collection(subscriptionsQuery(namespace)), onlyIn: undefined }),
      installations: [...seen.installations.filter(serves), ...unseen],
    };
  };
}
