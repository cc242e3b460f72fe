import { ServiceAccounts } from '../../kube/kinds';
import { nameOf } from '../../kube/objects';
import { isMet } from '../../olm/status/csv';
import { isPlanRunning } from '../../olm/status/installPlan';
import { t } from '../../text/translate';
import type { Examination } from '../examination';
import { finding, quote, type Finding } from '../finding';
import type { CheckedOperator } from '../neighbourhood';
import { reinstalling } from '../repair';

/** OLM notices only when it next looks at the CSV, and the pod runs on until its token is refused. */
export function serviceAccountMissing(exam: Examination, operator: CheckedOperator): Finding[] {
  const { csv, plan, namespace, status } = operator;
  const required = csv?.status?.requirementStatus?.filter(({ kind }) => kind === ServiceAccounts.kind) ?? [];
  if (!csv || required.length === 0 || isPlanRunning(plan)) return [];
  const lasting = status.checks.csv.some(({ state }) => state === 'failed');
  const missing = required.find((account) => {
    const exists = exam.exists(ServiceAccounts, account.name, namespace, isMet(account));
    // Every namespace has `default`; a file without it does not hold that namespace's accounts.
    const isKnown =
      exists === true || (exists === false && exam.exists(ServiceAccounts, 'default', namespace));
    return isKnown ? !exists : account.status === 'NotPresent' && lasting;
  });
  if (!missing) return [];
  return [
    finding('service-account-missing', csv, {
      message: t(
        'ServiceAccount {{name}}, which {{csv}} runs as, does not exist, and OLM does not make it again.',
        { name: missing.name, csv: nameOf(csv) },
      ),
      remedy: t('Reinstall at the same version. CRDs and instances stay.'),
      evidence: isMet(missing)
        ? quote(csv, 'spec.install, serviceAccountName', missing.name)
        : quote(csv, 'status.requirementStatus', missing.message),
      affects: [operator],
      repairs: reinstalling(operator),
    }),
  ];
}
