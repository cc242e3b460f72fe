import { Deployments } from '../../../kube/kinds.ts';
import { nameOf } from '../../../kube/objects.ts';
import type { CheckedOperator } from '../../../olm/classic/installation.ts';
import { lastFailure } from '../../../olm/classic/status/csv.ts';
import { OperatorConditions } from '../../../olm/kinds.ts';
import { stop } from '../../../review/concern.ts';
import { t } from '../../../text/translate.ts';
import type { Examination } from '../../examination.ts';
import { finding, quote, quoteCsv, type Finding } from '../../finding.ts';
import { deleting } from '../../repair.ts';
import { explainFailedWrite } from '../plans/failedWrite.ts';

/** OLM cannot write the CSV's Deployments. It retries in a loop, so the cause is a few phases back. */
export function failedInstall(exam: Examination, operator: CheckedOperator): Finding[] {
  const { csv, namespace } = operator;
  const error = csv && csv.status?.phase !== 'Succeeded' ? lastFailure(csv) : undefined;
  const known = error && explainFailedWrite(exam, error);
  if (!csv || !known) return [];
  const name = /Deployment\.apps "([^"]+)" is invalid/.exec(error)?.[1];
  const deployment =
    known.code === 'immutable-field' ? exam.snapshot.get(Deployments, name, namespace) : undefined;
  // Once the old one has been deleted, the failure is only history.
  if (deployment?.metadata.labels?.['olm.owner'] === nameOf(csv)) return [];
  return [
    finding(known.code, csv, {
      ...known,
      evidence: quote(csv, 'status.conditions', error),
      affects: [operator],
      repairs: deployment
        ? [
            {
              action: 'edit',
              title: t('Delete Deployment {{name}}', { name }),
              edits: deleting(Deployments, deployment),
            },
          ]
        : [],
    }),
  ];
}

export function notUpgradeable(exam: Examination, operator: CheckedOperator): Finding[] {
  const { csv, namespace } = operator;
  if (csv?.status?.reason !== 'OperatorConditionNotUpgradeable') return [];
  const old = csv.spec.replaces ?? '';
  const [condition] = (old && exam.objects({ kind: OperatorConditions, namespace, name: old })) || [];
  const reason = csv.status.message?.replace(/^.*is not upgradeable: /s, '');
  const overrides = [
    {
      type: 'Upgradeable',
      status: 'True',
      reason: 'OverriddenByAdmin',
      message: t('An admin chose to upgrade all the same.'),
    },
  ];
  return [
    finding('not-upgradeable', csv, {
      message: t('{{old}} asks OLM to wait with the upgrade to {{csv}}: {{reason}}', {
        old,
        csv: nameOf(csv),
        reason,
      }),
      remedy: t('Wait, or resolve what it names. OLM goes on by itself then.'),
      evidence: quoteCsv(csv),
      affects: [operator],
      repairs: condition
        ? [
            {
              action: 'edit',
              title: t('Upgrade all the same'),
              risk: stop(
                'overrides-operator',
                t(
                  'The operator may be in the middle of a migration, which an upgrade could leave half done. It says: {{reason}}',
                  { reason },
                ),
              ),
              edits: [
                { do: 'patch', kind: OperatorConditions, object: condition, patch: { spec: { overrides } } },
              ],
            },
          ]
        : [],
    }),
  ];
}
