import { ApiServices, Deployments } from '../../kube/kinds.ts';
import { conditionOf, nameOf, namespaceOf, type Deployment } from '../../kube/objects.ts';
import { healthOf } from '../../model/health.ts';
import { imagesIn, type ImageUse } from '../../olm/bundle/images.ts';
import type { CheckedOperator } from '../../olm/classic/installation.ts';
import { podsOf } from '../../olm/classic/operators.ts';
import { PACKAGE_API, PackageManifests, Subscriptions } from '../../olm/kinds.ts';
import { troubleOf } from '../../olm/status/podTrouble.ts';
import { judgeDeployment } from '../../olm/status/workloads.ts';
import { distinct, groupBy } from '../../text/groupBy.ts';
import { listOf, sentences, t } from '../../text/translate.ts';
import type { Examination } from '../examination.ts';
import { finding, quoteCondition, type Finding } from '../finding.ts';
import { OLM_PROGRAMS } from '../queries.ts';
import { causeOfDeployment, type PodCause } from './running/pods.ts';

export interface OlmPart {
  name: string;
  namespace: string;
  running: boolean;
  images: ImageUse[];
  cause?: PodCause;
}

const CONTROLLERS = OLM_PROGRAMS.slice(0, 2);

/** OLM's own Deployments, as far as they can be seen. On a hosted control plane they run elsewhere. */
export function olmParts(exam: Examination): OlmPart[] {
  const { snapshot } = exam;
  // An operator is free to call its Deployment catalog-operator; OLM's own two have no owner.
  const deployments = snapshot
    .list(Deployments)
    .filter(
      ({ metadata: { name, labels } }) =>
        OLM_PROGRAMS.includes(name) && (name === 'packageserver' || !labels?.['olm.owner']),
    );
  const homes = groupBy(deployments, namespaceOf);
  const [, own = []] =
    [...homes].find(
      ([namespace, found]) =>
        found.length > 1 || /^(olm|openshift-operator-lifecycle-manager)$/.test(namespace),
    ) ?? [];
  return own
    .toSorted((a, b) => OLM_PROGRAMS.indexOf(nameOf(a)) - OLM_PROGRAMS.indexOf(nameOf(b)))
    .map((deployment) => partOf(exam, deployment));
}

export function partOf(exam: Examination, deployment: Deployment): OlmPart {
  const { snapshot } = exam;
  const [name, namespace] = [nameOf(deployment), namespaceOf(deployment)];
  const pods = podsOf(snapshot, namespace, name);
  const available =
    (deployment.status?.availableReplicas ?? 0) > 0 &&
    (pods.length === 0 || pods.some((pod) => !troubleOf(pod, snapshot.now)));
  const cause = available ? undefined : (causeOfDeployment(exam, namespace, name) ?? unavailable(deployment));
  return { name, namespace, running: available, images: imagesIn(pods), cause };
}

const unavailable = (deployment: Deployment): PodCause => ({
  code: 'olm-down',
  message: judgeDeployment(deployment).message,
  remedy: t('If it is not just restarting, look at its pods and their nodes.'),
  evidence: quoteCondition(deployment, 'Available'),
});

/** One finding, however many of its programs are down: they share their ServiceAccount and their image. */
export function olmDown(exam: Examination, parts: OlmPart[], operators: CheckedOperator[]): Finding[] {
  const namespace = parts[0]?.namespace ?? '';
  const down = CONTROLLERS.flatMap((name) => {
    const part = parts.find((found) => found.name === name);
    const isGone = !part && parts.some((other) => CONTROLLERS.includes(other.name));
    const cause = isGone
      ? {
          message: t('Its Deployment does not exist.'),
          remedy: t("Apply OLM's manifests again."),
          evidence: [],
        }
      : part?.cause;
    return cause ? [{ name, ...cause }] : [];
  });
  const packageServer = packageServerDown(exam, parts);
  const [first] = down;
  if (!first) return packageServer;
  const names = listOf(down.map(({ name }) => name));
  return [
    finding(
      'olm-down',
      { kind: Deployments.kind, namespace, name: first.name },
      {
        message: sentences(
          t(
            'OLM is down ({{names}}), so installs and upgrades stand still, and its statuses may be out of date.',
            { names },
          ),
          ...distinct(down.map(({ message }) => message)),
          packageServer.length > 0 && t('The package server ({{name}}) is down too.', { name: PACKAGE_API }),
        ),
        remedy: sentences(t('Mend this first.'), ...distinct(down.map(({ remedy }) => remedy))),
        evidence: [...down, ...packageServer].flatMap(({ evidence }) => evidence),
        affects: operators.filter((operator) => healthOf(operator).state !== 'ready'),
      },
    ),
  ];
}

function packageServerDown({ snapshot }: Examination, parts: OlmPart[]): Finding[] {
  const service = snapshot.get(ApiServices, PACKAGE_API);
  const cause = parts.find(({ name }) => name === 'packageserver')?.cause;
  const available = service && conditionOf(service, 'Available');
  const served =
    !snapshot.sees(Subscriptions) ||
    snapshot.servedApis?.has(`${PackageManifests.plural}.${PackageManifests.apiVersion}`);
  const isDown = cause !== undefined || (available ? available.status === 'False' : served === false);
  if (!isDown) return [];
  return [
    finding(
      'package-server-down',
      { kind: ApiServices.kind, namespace: '', name: PACKAGE_API },
      {
        message: sentences(
          t(
            "OLM's package server ({{name}}) does not answer, so no catalog can be browsed, and namespaces may hang while being deleted.",
            { name: PACKAGE_API },
          ),
          cause?.message,
        ),
        remedy:
          cause?.remedy ??
          t('Check that the packageserver pods run, and that the API server can reach them on port 5443.'),
        evidence: [...(service ? quoteCondition(service, 'Available') : []), ...(cause?.evidence ?? [])],
      },
    ),
  ];
}
