import { Crds } from '../../kube/kinds';
import { nameOf } from '../../kube/objects';
import { crdNamesOf } from '../../olm/ownership';
import { isMet } from '../../olm/status/csv';
import { isPlanRunning } from '../../olm/status/installPlan';
import { distinct } from '../../text/groupBy';
import { sentences, t } from '../../text/translate';
import type { Examination } from '../examination';
import { finding, quote, type Finding } from '../finding';
import type { CheckedOperator } from '../neighbourhood';
import { reinstalling } from '../repair';

/** A CSV can go on saying Succeeded after its CRD has gone. */
export function crdMissing(exam: Examination, operator: CheckedOperator): Finding[] {
  const { csv, plan, status } = operator;
  if (!csv || isPlanRunning(plan)) return [];
  const unmet =
    csv.status?.reason === 'RequirementsNotMet'
      ? (csv.status.requirementStatus ?? []).filter(
          (requirement) => requirement.kind === Crds.kind && !isMet(requirement),
        )
      : [];
  const lasting = status.checks.csv.some(({ state }) => state === 'failed');
  const broken = status.checks.apis.flatMap(({ kind, name, state, message }) => {
    const told = unmet.find((requirement) => requirement.name === name);
    const isAbsent = told && exam.snapshot.sees(Crds) && !exam.snapshot.get(Crds, name);
    if (kind !== Crds.kind || state === 'ready') return [];
    if (state === 'failed' || isAbsent) return [{ name, message }];
    return told && lasting
      ? [{ name, message: state === 'unknown' ? `${name}: ${told.message}.` : message }]
      : [];
  });
  const [first] = broken.sort((a, b) => a.name.localeCompare(b.name));
  if (!first) return [];
  const crd = exam.snapshot.get(Crds, first.name);
  const isOwn = crdNamesOf(csv, 'owned').includes(first.name);
  const remedy = crd?.metadata.deletionTimestamp
    ? t(
        'A deletion cannot be undone. Back up the objects that are left, and reinstall once the CRD has gone.',
      )
    : isOwn
      ? t(
          'Reinstall at the same version, which applies its CRDs again. The objects of a deleted CRD are lost, and need a backup.',
        )
      : t('Install or repair the operator that provides this CRD.');
  return [
    finding(
      'crd-missing',
      { kind: Crds.kind, namespace: '', name: first.name },
      {
        message: sentences(
          ...distinct(broken.map(({ message }) => message)),
          t('{{csv}} cannot work without it.', { csv: nameOf(csv) }),
        ),
        remedy,
        evidence: [
          ...quote(csv, `spec.customresourcedefinitions.${isOwn ? 'owned' : 'required'}`, first.name),
          ...quote(csv, 'status.phase', csv.status?.phase),
        ],
        affects: [operator],
        repairs: isOwn && !crd?.metadata.deletionTimestamp ? reinstalling(operator) : [],
      },
    ),
  ];
}
