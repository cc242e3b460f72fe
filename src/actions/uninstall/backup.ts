import type { Manifest } from '../../kube/objects.ts';
import { OperatorGroups } from '../../olm/kinds.ts';
import type { Survey } from '../removal/survey.ts';
import { asWritten } from '../yaml.ts';

/** What it takes to put the operator and its instances back, in the order in which that can be applied. */
export function backupOf({ snapshot, namespace, subscriptions, crds }: Survey): Manifest[] {
  const instances = crds.flatMap((use) => use.instances ?? []).map(({ object }) => object);
  const definitions = crds.filter(({ crd }) => crd.spec).map(({ crd }) => crd);
  return [...definitions, ...snapshot.list(OperatorGroups, namespace), ...subscriptions, ...instances].map(
    (object) => asWritten({ ...object }),
  );
}
