import { findSource } from '../../../catalog/findSource.ts';
import { Pods } from '../../../kube/kinds.ts';
import { containersOf, trueCondition, type Pod } from '../../../kube/objects.ts';
import { ignoring } from '../../../kube/transport.ts';
import { PackageManifests } from '../../../olm/kinds.ts';
import { troubleOf } from '../../../olm/status/podTrouble.ts';
import type { CatalogSource } from '../../../olm/types.ts';
import { sentences, t } from '../../../text/translate.ts';
import { Hopeless } from '../../errors.ts';
import type { StepOf } from '../../plan.ts';
import { waitUntil, type Run } from '../../run.ts';
import { TIMINGS } from '../../timings.ts';

export async function awaitSource(run: Run, step: StepOf<'await-source'>): Promise<void> {
  await waitUntil(run, async (client, again) => {
    const source = await findSource(client, step.source);
    if (!source) throw new Hopeless(t('It has been deleted.'));
    const { namespace, name, state, detail } = source;
    // Outside any namespace, it has neither a pod nor a package server to wait for.
    if (namespace === undefined)
      return state === 'ready' ? undefined : (detail ?? t('Waiting for the catalog to be unpacked.'));
    const pods = await client
      .list({ kind: Pods, namespace, labelSelector: `olm.catalogSource=${name}` })
      .catch(ignoring(403));
    if (state !== 'ready' || !isOfNewLocation(source.object as CatalogSource, pods)) {
      const trouble = pods?.map((pod) => troubleOf(pod, Date.now())).find(Boolean);
      return (
        trouble?.message ?? sentences(t('Waiting for the catalog to answer.'), state !== 'ready' && detail)
      );
    }
    again(TIMINGS.poll);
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

/** After an edit, the status speaks of the former image or address until OLM has connected to the new one. */
function isOfNewLocation({ spec, status }: CatalogSource, pods: Pod[] | undefined): boolean {
  if (!spec.image) return !spec.address || status?.connectionState?.address === spec.address;
  // By the image's last part, since a policy may rewrite its registry to a mirror's.
  const runsIt = (pod: Pod) =>
    containersOf(pod.spec).some(({ image }) => image?.endsWith(spec.image?.split('/').at(-1) ?? ''));
  return pods?.some((pod) => runsIt(pod) && trueCondition(pod, 'Ready')) ?? true;
}
