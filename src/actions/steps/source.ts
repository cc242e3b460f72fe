import { Pods } from '../../kube/kinds';
import { ignoring } from '../../kube/transport';
import { CatalogSources, PackageManifests } from '../../olm/kinds';
import { sourceOf } from '../../olm/sourceFacts';
import { isClusterCatalog } from '../../olm/sources';
import { troubleOf } from '../../olm/status/podTrouble';
import { ClusterCatalogs, V1_NAMESPACE } from '../../olm/v1/types';
import { sentences, t } from '../../text/translate';
import type { Run, StepOf } from '../plan';
import { Hopeless, waitUntil } from './waiting';

export async function awaitSource(
  run: Run,
  { source: { namespace, name } }: StepOf<'await-source'>,
): Promise<void> {
  const { client } = run;
  await waitUntil(run, async () => {
    const object = await (namespace === V1_NAMESPACE
      ? client.find(ClusterCatalogs, name)
      : client.find(CatalogSources, name, namespace));
    if (!object) throw new Hopeless(t('It has been deleted.'));
    const { state, detail } = sourceOf(object);
    if (isClusterCatalog(object))
      return state === 'ready' ? undefined : (detail ?? t('Waiting for the catalog to be unpacked.'));
    if (state !== 'ready') {
      const pods =
        (await client
          .list({ kind: Pods, namespace, labelSelector: `olm.catalogSource=${name}` })
          .catch(ignoring(403))) ?? [];
      const trouble = pods.map((pod) => troubleOf(pod, Date.now())).find(Boolean);
      return trouble?.message ?? sentences(t('Waiting for the catalog to answer.'), detail);
    }
    const packages = await client.list({
      kind: PackageManifests,
      namespace,
      labelSelector: `catalog=${name},catalog-namespace=${namespace}`,
      view: 'metadata',
    });
    return packages.length > 0
      ? undefined
      : t("It answers. Waiting for OLM's package server to list its packages.");
  });
}
