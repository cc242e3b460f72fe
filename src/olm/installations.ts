import { Crds } from '../kube/kinds.ts';
import type { Query } from '../kube/query.ts';
import type { Snapshot } from '../kube/snapshot.ts';
import type { Installation } from '../model/installation.ts';
import { checkedOperatorsIn } from './classic/installation.ts';
import { csvsQuery, subscriptionsQuery } from './classic/operators.ts';
import { OperatorGroups } from './kinds.ts';
import { extensionsIn } from './v1/extensions.ts';
import { ClusterExtensions } from './v1/types.ts';

/** Enough to tell what is installed and what it provides, but not how it fares. An extension names no API itself. */
export const installationQueries = (known?: Snapshot): Query[] => [
  subscriptionsQuery(),
  csvsQuery(),
  { kind: OperatorGroups },
  { kind: ClusterExtensions },
  ...(known?.list(ClusterExtensions).length ? [{ kind: Crds, view: 'metadata' as const }] : []),
];

export const installationsIn = (snapshot: Snapshot): Installation[] => [
  ...checkedOperatorsIn(snapshot),
  ...extensionsIn(snapshot),
];
