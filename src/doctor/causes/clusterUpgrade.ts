import { conditionOf, keyOf, nameOf } from '../../kube/objects.ts';
import type { CheckedOperator } from '../../olm/classic/installation.ts';
import {
  allowsOpenShift,
  compareOpenShift,
  isRemovedBy,
  isValidLimit,
  maxOpenShiftVersion,
  openShiftVersion,
  type UpgradeTarget,
} from '../../olm/compatibility.ts';
import { ClusterOperators, ClusterVersions } from '../../olm/openShift.ts';
import { apiVersionOf, stepsOf } from '../../olm/plans.ts';
import type { Csv } from '../../olm/types.ts';
import { upgradePath } from '../../olm/upgradePath.ts';
import { distinct } from '../../text/groupBy.ts';
import { listOf, sentences, t } from '../../text/translate.ts';
import type { Examination } from '../examination.ts';
import { finding, quote, quoteCondition, type Finding } from '../finding.ts';
import { offerOf } from '../neighbourhood.ts';

const OLM_ON_OPENSHIFT = 'operator-lifecycle-manager';

const invalidLimit = (csv: Csv, max: string | undefined) =>
  max === undefined || isValidLimit(max)
    ? undefined
    : t(
        '{{csv}} gives "{{max}}" as its newest OpenShift. OLM cannot read that, and so blocks every minor upgrade.',
        { csv: nameOf(csv), max },
      );

/** On OpenShift, an operator can forbid the cluster's next minor version. */
export function blockedClusterUpgrade(exam: Examination, operators: CheckedOperator[]): Finding[] {
  const [status] = exam.objects({ kind: ClusterOperators, name: OLM_ON_OPENSHIFT }, true) ?? [];
  const current = openShiftVersion(exam.objects({ kind: ClusterVersions, name: 'version' }, true)?.[0]);
  const upgradeable = status && conditionOf(status, 'Upgradeable');
  const complaint = upgradeable?.status === 'False' ? (upgradeable.message ?? '') : '';
  const evidence = status && complaint ? quoteCondition(status, 'Upgradeable') : [];
  const remedy = t(
    'Upgrade the operator to a version that supports the next OpenShift first. Do not force the cluster upgrade.',
  );
  const blockers = operators.flatMap((operator) => {
    const { csv } = operator;
    const max = csv && maxOpenShiftVersion(csv.metadata);
    if (!csv || !(complaint.includes(keyOf(csv)) || (compareOpenShift(max, current) ?? 1) <= 0)) return [];
    return finding('blocks-cluster-upgrade', csv, {
      message:
        invalidLimit(csv, max) ??
        (max
          ? t(
              '{{csv}} supports OpenShift only up to {{max}}, so it blocks the next minor upgrade of the cluster.',
              { csv: nameOf(csv), max },
            )
          : complaint),
      remedy,
      evidence: [...evidence, ...quote(csv, 'olm.maxOpenShiftVersion', max)],
      affects: [operator],
    });
  });
  const unexplained = status && complaint && blockers.length === 0 && !exam.scope.namespace;
  return unexplained
    ? [
        finding('blocks-cluster-upgrade', status, {
          message: t("OLM blocks the cluster's upgrade: {{message}}", { message: complaint }),
          remedy,
          evidence,
        }),
      ]
    : blockers;
}

/** Errors, so that a script can hold an upgrade back by the exit code. */
export function blockersOfUpgrade(
  exam: Examination,
  operators: CheckedOperator[],
  target: UpgradeTarget,
): Finding[] {
  const allows = (max: string | undefined) => allowsOpenShift(max, target.openShift);
  return operators.flatMap((operator) => {
    const { csv, plan, subscription } = operator;
    if (!csv) return [];
    const max = maxOpenShiftVersion(csv.metadata);
    const written = (plan ? stepsOf(plan) : [])
      .filter(({ resolving }) => resolving === nameOf(csv))
      .map(({ resource }) => resource);
    const removed = distinct(
      [...(csv.spec.nativeAPIs ?? []), ...written]
        .filter((api) => isRemovedBy(target.kubernetes, apiVersionOf(api), api.kind))
        .map((api) => `${api.kind} (${apiVersionOf(api)})`),
    );
    if (allows(max) && removed.length === 0) return [];
    const offer = subscription && offerOf(exam, { ...operator, subscription });
    const ways = (offer?.status.channels ?? []).filter(
      (channel) =>
        upgradePath(channel, nameOf(csv), csv.spec.version ?? '').ahead.length > 0 &&
        allows(maxOpenShiftVersion(channel.currentCSVDesc)),
    );
    return finding('blocks-cluster-upgrade', csv, {
      severity: 'error',
      message: sentences(
        !allows(max) &&
          (invalidLimit(csv, max) ??
            t(
              '{{csv}} supports OpenShift only up to {{max}}, not {{openShift}} (Kubernetes {{kubernetes}}).',
              { csv: nameOf(csv), max, ...target },
            )),
        removed.length > 0 &&
          t('{{csv}} uses {{apis}}, which Kubernetes {{kubernetes}} does not serve.', {
            csv: nameOf(csv),
            apis: listOf(removed),
            kubernetes: target.kubernetes,
          }),
      ),
      remedy:
        ways.length > 0
          ? t('Upgrade it first. These state no such limit: {{versions}}.', {
              versions: listOf(ways.map(({ name, currentCSV }) => `${currentCSV} (${name})`)),
            })
          : t(
              'Its catalog has no newer version that is known to fit. Ask its provider, or uninstall it first.',
            ),
      evidence: [...quote(csv, 'olm.maxOpenShiftVersion', max), ...quote(csv, t('APIs'), removed.join(', '))],
      affects: [operator],
    });
  });
}
