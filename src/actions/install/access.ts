import { listPackages } from '../../catalog/packageServer.ts';
import type { Step } from '../../engine/plan.ts';
import type { KubeClient } from '../../kube/client.ts';
import { ConfigMaps } from '../../kube/kinds.ts';
import { nameOf } from '../../kube/objects.ts';
import type { Snapshot } from '../../kube/snapshot.ts';
import { ignoring } from '../../kube/transport.ts';
import { catalogKey } from '../../model/package.ts';
import { Csvs, OperatorGroups, Subscriptions } from '../../olm/kinds.ts';
import { Consoles } from '../../olm/openshift/settings.ts';
import { t } from '../../text/translate.ts';
import type { Blocker } from './blockers.ts';
import type { InstallRequest } from './request.ts';

const EXCLUDE_GLOBAL = 'olm.operatorframework.io/exclude-global-namespace-resolution';

/** The blockers that only the API server can tell: what this user may do, and what OLM sees from there. */
export async function accessBlockers(
  client: KubeClient,
  request: InstallRequest,
  steps: Step[],
  snapshot: Snapshot,
): Promise<Blocker[]> {
  const [hidden, forbidden] = await Promise.all([
    hiddenCatalog(client, request, snapshot),
    forbiddenAccess(client, request, steps),
  ]);
  return [...hidden, ...forbidden];
}

async function hiddenCatalog(client: KubeClient, { offer, namespace }: InstallRequest, snapshot: Snapshot) {
  if (offer.catalogNamespace === namespace) return [];
  const values = { catalog: catalogKey(offer), catalogNamespace: offer.catalogNamespace, namespace };
  const blocker = (message: string): Blocker[] => [{ code: 'catalog-not-visible', message }];
  const [group] = snapshot.list(OperatorGroups, namespace);
  if (group?.metadata.annotations?.[EXCLUDE_GLOBAL] === 'true') {
    return blocker(
      t('OperatorGroup {{name}} keeps {{namespace}} from using catalog {{catalog}}.', {
        ...values,
        name: nameOf(group),
      }),
    );
  }
  // The package server lists a namespace's own catalogs and the global ones, as the resolver does.
  const offered = await listPackages(client, { namespace, name: offer.name }).catch(ignoring(403));
  if (!offered || offered.some((other) => catalogKey(other) === catalogKey(offer))) return [];
  return blocker(
    t('Catalog {{catalog}} is not visible from {{namespace}}. It serves only {{catalogNamespace}}.', values),
  );
}

async function forbiddenAccess(
  client: KubeClient,
  { namespace }: InstallRequest,
  steps: Step[],
): Promise<Blocker[]> {
  const needs = [
    ...steps.flatMap((step) =>
      step.do === 'create'
        ? [{ verb: 'create', kind: step.kind, namespace: step.object.metadata.namespace }]
        : [],
    ),
    ...(steps.some((step) => step.do === 'switch-plugin') ? [{ verb: 'patch', kind: Consoles }] : []),
    ...(steps.some((step) => step.do === 'save-intent')
      ? [{ verb: 'create', kind: ConfigMaps, namespace }]
      : []),
    // Without these the other blockers cannot be seen.
    ...[OperatorGroups, Subscriptions, Csvs].map((kind) => ({ verb: 'list', kind, namespace })),
  ];
  const allowed = await Promise.all(needs.map((need) => client.may(need)));
  const lacking = needs.filter((_, index) => !allowed[index]);
  const rights = (namespaced: boolean) => [
    ...new Set(
      lacking
        .filter(({ kind }) => kind.namespaced === namespaced)
        .map(({ verb, kind }) => `${verb} ${kind.plural}`),
    ),
  ];
  const messages = [
    ...rights(false).map((right) => t('You lack the permission to {{right}}.', { right })),
    ...(rights(true).length > 0
      ? [
          t('You lack these permissions in {{namespace}}: {{rights}}.', {
            namespace,
            rights: rights(true).join(', '),
          }),
        ]
      : []),
  ];
  return messages.map((message) => ({ code: 'forbidden', message }));
}
