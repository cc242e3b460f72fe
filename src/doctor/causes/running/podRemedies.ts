import type { Pod } from '../../../kube/objects.ts';
import { t } from '../../../text/translate.ts';
import { CATALOG_POD, OLM_PROGRAMS, UNPACK_REF } from '../../queries.ts';

export function pullRemedy(error: string): string {
  if (/unauthori[sz]ed|authenticat|denied|forbidden|\b40[13]\b/i.test(error))
    return t('The registry refuses the login. Add or renew the pull secret.');
  if (/x509|certificate/i.test(error))
    return t("The nodes do not trust the registry's certificate. Add its CA to them.");
  if (/no such host|timeout|unreachable|connection refused/i.test(error))
    return t('The nodes cannot reach the registry. Open the way, or mirror the image.');
  return t(
    'Check that the image exists, and that your mirror holds it. A mirror rule for digests does not cover a tag.',
  );
}

/** For the API server's refusal to create a pod. */
export function refusalRemedy(refusal: string): string {
  const [, how, quota] = /(exceeded|failed) quota: ([\w.-]+)/.exec(refusal) ?? [];
  if (how === 'exceeded') return t('Raise ResourceQuota {{quota}}, which refuses the pod.', { quota });
  if (quota)
    return t('Add a LimitRange whose defaults give the pod what ResourceQuota {{quota}} asks for.', {
      quota,
    });
  if (/violates PodSecurity|security context constraint/.test(refusal))
    return t("The pod asks for more than the namespace's pod security allows. Change one of the two.");
  const webhook = /webhook "([^"]+)"/.exec(refusal)?.[1];
  return webhook
    ? t('Make admission webhook {{webhook}} admit the pod, or exempt this namespace from it.', { webhook })
    : t('Supply or change what the refusal names, such as a ServiceAccount, a LimitRange or a policy.');
}

/** Where a pod's resources, placement and environment are set depends on whose pod it is. */
export function remediesFor({ metadata: { labels = {}, ownerReferences = [] } }: Pod) {
  if (labels[CATALOG_POD]) {
    return {
      memory: t(
        "Raise the CatalogSource's spec.grpcPodConfig.memoryTarget, or the namespace's default limit.",
      ),
      node: t("Free or add a node that fits, or change the CatalogSource's spec.grpcPodConfig."),
      crash: t('Rebuild the catalog image or use another tag, or report this to its publisher.'),
      probe: t(
        'The catalog loads too slowly. Give it more CPU, or use a smaller image or one with a prebuilt cache (opm serve --cache-only).',
      ),
    };
  }
  if (labels[UNPACK_REF]) {
    const crash = t("Report this to the bundle's provider, or choose another version.");
    return {
      memory: t("Raise the default memory limit in the LimitRange of the catalog's namespace."),
      node: t(
        "Free or add a node that fits. The pod gets the CatalogSource's spec.grpcPodConfig tolerations.",
      ),
      crash,
      probe: crash,
    };
  }
  const isOlms = OLM_PROGRAMS.some(
    (program) => labels.app === program && ownerReferences.some(({ name }) => name.startsWith(`${program}-`)),
  );
  if (isOlms) {
    return {
      memory: t("Raise the memory limit in OLM's own manifests."),
      node: t("Free or add a node that fits, or change the pod's placement in OLM's own manifests."),
      crash: t("Read that container's log, and check that OLM's manifests match its version."),
      probe: t('Give it more CPU, and check that it can reach the API server.'),
    };
  }
  return {
    memory: t(
      "Raise the memory limit in the operator's settings (the Subscription's spec.config.resources). OLM undoes edits to the Deployment.",
    ),
    node: t(
      "Free or add a node that fits, or change the node selector, tolerations or resources in the operator's settings.",
    ),
    crash: t(
      "Supply what it asks for in the operator's settings (the Subscription's spec.config), or report this to its provider. OLM undoes edits to the Deployment.",
    ),
    probe: t(
      'It starts or answers too slowly. Give it more CPU, and check that no NetworkPolicy keeps it from the API server.',
    ),
  };
}
