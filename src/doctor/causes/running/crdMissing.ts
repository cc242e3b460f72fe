import { Crds } from '../../../kube/kinds.ts';
import { nameOf } from '../../../kube/objects.ts';
import type { CheckedOperator } from '../../../olm/classic/installation.ts';
import { crdNamesOf } from '../../../olm/classic/ownership.ts';
import { nameConflictOf } from '../../../olm/classic/status/apis.ts';
import { isMet, isUnestablished } from '../../../olm/classic/status/csv.ts';
import { distinct } from '../../../text/groupBy.ts';
import { sentences, t } from '../../../text/translate.ts';
import type { Examination } from '../../examination.ts';
import { finding, quote, type Finding } from '../../finding.ts';
import { awaitsPlan } from '../../neighbourhood.ts';
import { reinstalling } from '../../repair.ts';

/** A CSV can go on saying Succeeded after its CRD has gone. */
export function crdMissing(exam: Examination, operator: CheckedOperator): Finding[] {
  const { csv, checks } = operator;
  if (!csv || awaitsPlan(exam, operator)) return [];
  const unmet =
    csv.status?.reason === 'RequirementsNotMet'
      ? (csv.status.requirementStatus ?? []).filter(
          (requirement) => requirement.kind === Crds.kind && !isMet(requirement),
        )
      : [];
  const lasting = checks.csv.some(({ state }) => state === 'failed');
  const broken = checks.apis.flatMap(({ kind, name, state, message }) => {
    const told = unmet.find((requirement) => requirement.name === name);
    const isAbsent = told && exam.snapshot.sees(Crds) && !exam.snapshot.get(Crds, name);
    if (kind !== Crds.kind || state === 'ready') return [];
    if (state === 'failed' || isAbsent) return [{ name, message }];
    // Watches carry only a CRD's metadata.
    const [whole] =
      (told && isUnestablished(told) && exam.objects({ kind: Crds, name, view: 'brief' })) || [];
    const conflict = whole && nameConflictOf(whole);
    if (conflict) return [{ name, message: conflict }];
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
