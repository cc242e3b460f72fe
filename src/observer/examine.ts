import { KubeClient } from '../kube/client.ts';
import { liveLookup } from '../kube/lookup.ts';
import { ApiError } from '../kube/transport.ts';
import type { Health } from '../model/health.ts';
import type { InstallationId } from '../model/installation.ts';
import type { UpgradeTarget } from '../olm/openshift/compatibility.ts';
import { ClusterExtensions } from '../olm/v1/types.ts';
import { NotInFile } from '../saved/fileLookup.ts';
import type { SavedCluster } from '../saved/read.ts';
import { t } from '../text/translate.ts';
import { diagnosisView, findInstallation, type Examined } from './diagnosis.ts';
import { Observer } from './observer.ts';
import { readOnce } from './readOnce.ts';

export async function examineCluster(
  client: KubeClient,
  namespace?: string,
  upgradeTo?: UpgradeTarget,
): Promise<Examined> {
  const view = diagnosisView({ namespace, upgradeTo, beyondOperators: true });
  const examined = await readOnce(view, { lookup: liveLookup(client), namespace });
  const { main, snapshot } = examined;
  if (main.state === 'live' || (main.state === 'absent' && snapshot.sees(ClusterExtensions))) return examined;
  throw new Error(
    namespace
      ? t('You may not list Subscriptions in {{namespace}}.', { namespace })
      : t('You may not list Subscriptions across the cluster; name a namespace with -n.'),
  );
}

export const examineFile = (
  saved: SavedCluster,
  namespace = saved.namespace,
  upgradeTo?: UpgradeTarget,
): Promise<Examined> =>
  readOnce(diagnosisView({ namespace, upgradeTo, beyondOperators: true }), { lookup: saved.lookup, saved });

/** An observer that never changes, and has no cluster to write to. */
export const observeFile = (saved: SavedCluster): Observer =>
  new Observer(new KubeClient(() => Promise.reject(new NotInFile())), () => () => undefined, { saved });

/** One installation's health, as its page shows it. Undefined if there is none. */
export async function readHealth(client: KubeClient, id: InstallationId): Promise<Health | undefined> {
  const namespace = id.namespace ?? (await client.find(ClusterExtensions, id.name))?.spec.namespace;
  if (namespace === undefined) return undefined;
  const view = diagnosisView({ namespace, beyondOperators: false });
  const examined = await readOnce(view, { lookup: liveLookup(client), namespace });
  const health = findInstallation(examined, id)?.health;
  if (!health && examined.main.state === 'forbidden') throw new ApiError(403, examined.main.error ?? '');
  return health;
}
