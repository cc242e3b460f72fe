import type { Lookup } from '../../kube/lookup.ts';
import { ignoring } from '../../kube/transport.ts';
import type { Rbac } from '../evidence.ts';
import { RBAC_KINDS } from './installed.ts';

/** What may not be read across the cluster is read in `namespace`, and counts as unread. */
export async function loadRbac(lookup: Pick<Lookup, 'list'>, namespace?: string): Promise<Rbac> {
  const readings = await Promise.all(
    RBAC_KINDS.map(async (kind) => {
      const all = await lookup.list({ kind }).catch(ignoring(403, 404));
      if (all) return { objects: all, unread: [] };
      const some =
        kind.namespaced && namespace
          ? await lookup.list({ kind, namespace }).catch(ignoring(403, 404))
          : undefined;
      return { objects: some ?? [], unread: [kind.kind] };
    }),
  );
  return {
    objects: readings.flatMap(({ objects }) => objects),
    unread: readings.flatMap(({ unread }) => unread),
  };
}
