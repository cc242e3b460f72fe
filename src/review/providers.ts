import { nameOf, namespaceOf } from '../kube/objects.ts';
import type { Snapshot } from '../kube/snapshot.ts';
import type { BundleFacts } from '../model/bundle.ts';
import { apiId, apisOf } from '../olm/classic/csv.ts';
import { describeTargets, overlaps, providedApisOf, targetsOf } from '../olm/classic/operatorGroups.ts';
import { operatorsIn, type Operator } from '../olm/classic/operators.ts';
import { OperatorGroups } from '../olm/kinds.ts';
import { someOf, t } from '../text/translate.ts';

export const ownedApis = (bundle: BundleFacts = {}): string[] => apisOf(bundle, 'owned').map(apiId);

interface Provider {
  message: string;
  operator?: Operator;
}

/** Who already provides a bundle's APIs. Two operators may not own one API in any namespace that both watch or run in. */
export function otherProviders(
  bundle: BundleFacts,
  { namespace, targets }: { namespace: string; targets: string[] },
  snapshot: Snapshot,
): Provider[] {
  const ours = new Set(ownedApis(bundle));
  const rivals = snapshot.list(OperatorGroups).filter((group) => overlaps(group, namespace, targets));
  return rivals.flatMap((group): Provider[] => {
    const where = { namespace: namespaceOf(group), targets: describeTargets(targetsOf(group)) };
    const owners = operatorsIn(snapshot, where.namespace).flatMap((operator) => {
      const shared = ownedApis(operator.csv?.spec).filter((api) => ours.has(api));
      if (shared.length === 0) return [];
      const message = t('{{title}} in {{namespace}} already provides {{apis}} for {{targets}}.', {
        ...where,
        title: operator.title,
        apis: someOf(shared, 3),
      });
      return [{ message, operator }];
    });
    const claimed = providedApisOf(group).filter((api) => ours.has(api));
    if (owners.length > 0 || claimed.length === 0 || where.namespace === namespace) return owners;
    const message = t('OperatorGroup {{name}} in {{namespace}} already claims {{apis}} for {{targets}}.', {
      ...where,
      name: nameOf(group),
      apis: someOf(claimed, 3),
    });
    return [{ message }];
  });
}
