import { conditionOf, keyOf, nameOf } from '../../kube/objects.ts';
import type { Installation, Release } from '../../model/installation.ts';
import { isClassic } from '../../olm/classic/installation.ts';
import { apiVersionOf, stepsOf } from '../../olm/classic/plans.ts';
import { upgradePath } from '../../olm/classic/upgradePath.ts';
import { fixedKindOf } from '../../olm/classic/writtenKinds.ts';
import {
  allowsOpenShift,
  compareOpenShift,
  isRemovedBy,
  isValidLimit,
  maxOpenShiftVersion,
  openShiftVersion,
  type UpgradeTarget,
} from '../../olm/openshift/compatibility.ts';
import { ClusterOperators, ClusterVersions } from '../../olm/openshift/settings.ts';
import { distinct } from '../../text/groupBy.ts';
import { listOf, sentences, t } from '../../text/translate.ts';
import type { Examination } from '../examination.ts';
import { finding, quote, quoteCondition, type Finding } from '../finding.ts';
import { offerOf } from '../neighbourhood.ts';

/** The ClusterOperator on which each OLM reports, and how it names a blocker there. */
const REPORTS = [
  { olm: 'classic', name: 'operator-lifecycle-manager', mention: ({ object }: Release) => keyOf(object) },
  { olm: 'v1', name: 'olm', mention: ({ object }: Release) => `ClusterExtension "${nameOf(object)}"` },
];

const invalidLimit = ({ name, maxOpenShift: max }: Release) =>
  max === undefined || isValidLimit(max)
    ? undefined
    : t(
        '{{csv}} gives "{{max}}" as its newest OpenShift. OLM cannot read that, and so blocks every minor upgrade.',
        { csv: name, max },
      );

const quoteLimit = ({ object, maxOpenShift }: Release) =>
  quote(object, 'olm.maxOpenShiftVersion', maxOpenShift);

/** On OpenShift, an operator can forbid the cluster's next minor version. It is an error if the user is after that. */
export function blockedClusterUpgrade(exam: Examination, installations: Installation[]): Finding[] {
  const { namespace, upgradeTo } = exam.scope;
  const current = openShiftVersion(exam.objects({ kind: ClusterVersions, name: 'version' }, true)?.[0]);
  const severity =
    upgradeTo && (compareOpenShift(upgradeTo.openShift, current) ?? 1) > 0 ? 'error' : 'warning';
  const remedy = t(
    'Upgrade the operator to a version that supports the next OpenShift first. Do not force the cluster upgrade.',
  );
  return REPORTS.flatMap(({ olm, name, mention }) => {
    const [status] = exam.objects({ kind: ClusterOperators, name }, true) ?? [];
    const upgradeable = status && conditionOf(status, 'Upgradeable');
    const complaint = upgradeable?.status === 'False' ? (upgradeable.message ?? '') : '';
    const evidence = status && complaint ? quoteCondition(status, 'Upgradeable') : [];
    const blockers = installations.flatMap((installation) => {
      const release = installation.olm === olm && installation.release;
      if (!release) return [];
      const max = release.maxOpenShift;
      if (!complaint.includes(mention(release)) && (compareOpenShift(max, current) ?? 1) > 0) return [];
      return finding('blocks-cluster-upgrade', release.object, {
        severity,
        message:
          invalidLimit(release) ??
          (max
            ? t(
                '{{csv}} supports OpenShift only up to {{max}}, so it blocks the next minor upgrade of the cluster.',
                { csv: release.name, max },
              )
            : complaint),
        remedy,
        evidence: [...evidence, ...quoteLimit(release)],
        affects: [installation],
      });
    });
    if (!status || !complaint || blockers.length > 0 || namespace) return blockers;
    const message = t("OLM blocks the cluster's upgrade: {{message}}", { message: complaint });
    return finding('blocks-cluster-upgrade', status, { severity, message, remedy, evidence });
  });
}

/** Errors, so that a script can hold an upgrade back by the exit code. */
export function blockersOfUpgrade(
  exam: Examination,
  installations: Installation[],
  target: UpgradeTarget,
): Finding[] {
  return installations.flatMap((installation) => {
    const { release } = installation;
    if (!release) return [];
    const { name, object, maxOpenShift: max } = release;
    const isAllowed = allowsOpenShift(max, target.openShift);
    const removed = removedApis(installation, target);
    if (isAllowed && removed.length === 0) return [];
    const ways = waysOut(exam, installation, target);
    return finding('blocks-cluster-upgrade', object, {
      severity: 'error',
      message: sentences(
        !isAllowed &&
          (invalidLimit(release) ??
            t(
              '{{csv}} supports OpenShift only up to {{max}}, not {{openShift}} (Kubernetes {{kubernetes}}).',
              { csv: name, max, ...target },
            )),
        removed.length > 0 &&
          t('{{csv}} uses {{apis}}, which Kubernetes {{kubernetes}} does not serve.', {
            csv: name,
            apis: listOf(removed),
            kubernetes: target.kubernetes,
          }),
      ),
      remedy:
        ways.length > 0
          ? t('Upgrade it first. These state no such limit: {{versions}}.', { versions: listOf(ways) })
          : t(
              'No newer version is known to fit. Look in its catalog, ask its provider, or uninstall it first.',
            ),
      evidence: [...quoteLimit(release), ...quote(object, t('APIs'), removed.join(', '))],
      affects: [installation],
    });
  });
}

/** Only classic OLM keeps on record which APIs a bundle ships and requires. */
function removedApis(installation: Installation, { kubernetes }: UpgradeTarget): string[] {
  if (!isClassic(installation)) return [];
  const { csv, plan, release } = installation;
  const written = (plan ? stepsOf(plan) : [])
    .filter(({ resolving }) => resolving === release?.name)
    .map(({ resource }) => resource)
    .filter((resource) => !fixedKindOf(resource));
  return distinct(
    [...(csv?.spec.nativeAPIs ?? []), ...written]
      .filter((api) => isRemovedBy(kubernetes, apiVersionOf(api), api.kind))
      .map((api) => `${api.kind} (${apiVersionOf(api)})`),
  );
}

/** The doctor reads only classic OLM's catalogs. */
function waysOut(exam: Examination, installation: Installation, { openShift }: UpgradeTarget): string[] {
  if (!isClassic(installation)) return [];
  const { subscription, release, version = '' } = installation;
  const offer = subscription && offerOf(exam, { ...installation, subscription });
  return (offer?.channels ?? [])
    .filter(
      (channel) =>
        upgradePath(channel, release?.name ?? '', version).ahead.length > 0 &&
        allowsOpenShift(maxOpenShiftVersion(channel.bundle), openShift),
    )
    .map(({ name, head }) => `${head} (${name})`);
}
