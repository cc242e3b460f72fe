import type { Query } from '../kube/query.ts';
import { COPIED_FROM } from '../olm/classic/csv.ts';
import { subscriptionsQuery } from '../olm/classic/operators.ts';
import { Csvs } from '../olm/kinds.ts';
import { ClusterExtensions } from '../olm/v1/types.ts';
import { look, type Live, type Reader } from './view.ts';

// With copies switched off, OpenShift keeps one copy of each global operator here.
const SHARED_COPIES = 'openshift';

/**
 * The copied CSVs in this namespace, or else in the user's own. Only for a user who may not look across the
 * cluster, as there can be thousands.
 */
export function lookAtCopies(reader: Reader, namespace?: string): (Live & { targets: string[] }) | undefined {
  if (reader.collection(subscriptionsQuery()).state !== 'forbidden') return undefined;
  const targets = namespace ? [namespace] : (reader.ownNamespaces() ?? []);
  const queries = [...targets, SHARED_COPIES].map((where): Query => ({
    kind: Csvs,
    namespace: where,
    labelSelector: COPIED_FROM,
    view: 'brief',
  }));
  return { ...look(reader, targets.length > 0 ? queries : []), targets };
}

/** Tells with few watches, and none of the doctor's code, whether there is anything to diagnose. */
export function seesInstallations(reader: Reader, namespace?: string): boolean {
  const copies = lookAtCopies(reader, namespace);
  const { snapshot } = look(reader, [subscriptionsQuery(copies && namespace), { kind: ClusterExtensions }]);
  return [...snapshot.readings, ...(copies?.snapshot.readings ?? [])].some(
    ({ objects }) => objects.length > 0,
  );
}
