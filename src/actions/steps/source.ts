import { Pods } from '../../kube/kinds.ts';
import { ignoring } from '../../kube/transport.ts';
import { CatalogSources, PackageManifests } from '../../olm/kinds.ts';
import { sourceOf } from '../../olm/sourceFacts.ts';
import { isClusterCatalog } from '../../olm/sources.ts';
import { troubleOf } from '../../olm/status/podTrouble.ts';
import { ClusterCatalogs, V1_NAMESPACE } from '../../olm/v1/types.ts';
import { sentences, t } from '../../text/translate.ts';
import type { Run, StepOf } from '../plan.ts';
import { Hopeless, waitUntil } from './waiting.ts';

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
