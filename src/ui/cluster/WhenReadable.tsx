import type { ReactNode } from 'react';
import { hasObjects } from '../../kube/collection';
import type { Snapshot } from '../../kube/snapshot';
import { Loading, Unreadable } from '../components/PageStates';
import type { Live } from './useSnapshot';

interface Props {
  live: Live | undefined;
  children: (snapshot: Snapshot) => ReactNode;
}

/** A list is worth showing even when only some of the user's namespaces could be read. */
export function WhenReadable({ live, children }: Props) {
  if (!live) return <Loading />;
  return hasObjects(live.main) || live.onlyIn?.length ? (
    children(live.snapshot)
  ) : (
    <Unreadable collection={live.main} />
  );
}
