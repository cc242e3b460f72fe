import { csvsQuery, subscriptionsQuery } from '../../olm/classic/operators.ts';
import { InstallPlans } from '../../olm/kinds.ts';
import { useLastComplete, useSnapshot } from '../cluster/useSnapshot.ts';

/** Plans, and what tells whose they are. Undefined until all of it has arrived. */
export function usePlans(namespace: string | undefined, withCsvs = false) {
  const live = useSnapshot([
    { kind: InstallPlans, namespace, view: 'brief' },
    subscriptionsQuery(namespace),
    ...(withCsvs ? [csvsQuery(namespace), csvsQuery()] : []),
  ]);
  return useLastComplete(live, live.loading);
}
