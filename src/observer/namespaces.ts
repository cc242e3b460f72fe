import type { KubeClient } from '../kube/client.ts';
import { Namespaces, Projects } from '../kube/kinds.ts';
import { nameOf } from '../kube/objects.ts';
import { ignoring } from '../kube/transport.ts';
import { Subscriptions } from '../olm/kinds.ts';

/** OpenShift tells any user their projects. Elsewhere a restricted user has to name their namespaces. */
export async function listNamespaces(client: KubeClient, known: string[]): Promise<string[]> {
  const listed =
    (await client.list({ kind: Namespaces, view: 'metadata' }).catch(ignoring(403))) ??
    (await client.list({ kind: Projects }).catch(ignoring(403, 404)));
  return listed?.map(nameOf) ?? known.toSorted();
}

/** The namespaces in which this user may see operators. */
export async function visibleNamespaces(client: KubeClient, known: string[]): Promise<string[]> {
  const candidates = await listNamespaces(client, known);
  const allowed = await Promise.all(
    candidates.map((namespace) => client.may({ verb: 'list', kind: Subscriptions, namespace })),
  );
  return candidates.filter((_, index) => allowed[index]);
}
