import type { ReactNode } from 'react';
import { hasObjects } from '../../kube/collection.ts';
import type { Live } from '../../observer/view.ts';
import { ClusterExtensions } from '../../olm/v1/types.ts';
import { Loading, Unreadable } from '../components/PageStates.tsx';

interface Props<T> {
  live: T | undefined;
  children: (live: T) => ReactNode;
}

/** A list is worth showing even when only some of the user's namespaces could be read. */
export function WhenReadable<T extends Live>({ live, children }: Props<T>) {
  if (!live) return <Loading />;
  return hasObjects(live.main) ||
    live.onlyIn?.length ||
    (live.main.state === 'absent' && live.snapshot.sees(ClusterExtensions)) ? (
    children(live)
  ) : (
    <Unreadable collection={live.main} />
  );
}
