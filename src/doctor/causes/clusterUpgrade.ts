import { conditionOf, keyOf, nameOf } from '../../kube/objects';
import { compareMinors, maxOpenShiftVersion, openShiftVersion } from '../../olm/compatibility';
import { ClusterOperators, ClusterVersions } from '../../olm/openShift';
import { t } from '../../text/translate';
import type { Examination } from '../examination';
import { finding, quote, quoteCondition, type Finding } from '../finding';
import type { CheckedOperator } from '../neighbourhood';

const OLM_ON_OPENSHIFT = 'operator-lifecycle-manager';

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
    const max = csv && maxOpenShiftVersion(csv);
    if (!csv || !(complaint.includes(keyOf(csv)) || (compareMinors(max, current) ?? 1) <= 0)) return [];
    return finding('blocks-cluster-upgrade', csv, {
      message: max
        ? t(
            '{{csv}} supports OpenShift only up to {{max}}, so it blocks the next minor upgrade of the cluster.',
            { csv: nameOf(csv), max },
          )
        : complaint,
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
