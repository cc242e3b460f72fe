import { ServiceAccounts } from '../../../kube/kinds.ts';
import { nameOf } from '../../../kube/objects.ts';
import type { CheckedOperator } from '../../../olm/classic/installation.ts';
import { podsOfOperator } from '../../../olm/classic/operators.ts';
import { distinct } from '../../../text/groupBy.ts';
import { t } from '../../../text/translate.ts';
import type { Examination } from '../../examination.ts';
import { finding, quote, type Finding } from '../../finding.ts';
import { awaitsPlan } from '../../neighbourhood.ts';
import { reinstalling } from '../../repair.ts';

/** OLM notices only when it next looks at the CSV, and the pod runs on until its token is refused. */
export function serviceAccountMissing(exam: Examination, operator: CheckedOperator): Finding[] {
  const { csv, namespace, checks } = operator;
  if (!csv || awaitsPlan(exam, operator)) return [];
  const missed = csv.status?.requirementStatus?.find(
    ({ kind, status: state }) => kind === ServiceAccounts.kind && state === 'NotPresent',
  );
  const pods = podsOfOperator(exam.snapshot, operator);
  const lasting = checks.csv.some(({ state }) => state === 'failed');
  const name = distinct([missed?.name, ...pods.map(({ spec }) => spec.serviceAccountName)]).find(
    (account) => {
      if (!account) return false;
      const exists = exam.exists(ServiceAccounts, account, namespace, !missed);
      // Every namespace has `default`; a file without it does not hold that namespace's accounts.
      const isKnown =
        exists === true || (exists === false && exam.exists(ServiceAccounts, 'default', namespace));
      return isKnown ? !exists : account === missed?.name && lasting;
    },
  );
  if (!name) return [];
  return [
    finding('service-account-missing', csv, {
      message: t(
        'ServiceAccount {{name}}, which {{csv}} runs as, does not exist, and OLM does not make it again.',
        { name, csv: nameOf(csv) },
      ),
      remedy: t('Reinstall at the same version. CRDs and instances stay.'),
      evidence: [
        ...quote(csv, 'status.requirementStatus', missed?.message),
        ...pods.flatMap((pod) => quote(pod, 'spec.serviceAccountName', pod.spec.serviceAccountName)),
      ],
      affects: [operator],
      repairs: reinstalling(operator),
    }),
  ];
}
