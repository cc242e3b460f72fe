import { Deployments } from '../kube/kinds.ts';
import { Subscriptions } from '../olm/kinds.ts';
import type { Check } from '../olm/status/check.ts';
import { isRunning, summed, type OperatorStatus } from '../olm/status/operatorStatus.ts';
import { catalogComplaint } from '../olm/status/subscription.ts';
import type { CheckedExtension } from '../olm/v1/extensions.ts';
import { groupBy } from '../text/groupBy.ts';
import { t } from '../text/translate.ts';
import type { Diagnosis } from './diagnose.ts';
import { operatorKey, type Code, type Finding } from './finding.ts';
import type { CheckedOperator } from './neighbourhood.ts';

/** An operator's status, in which the doctor's cause takes the place of the symptom. */
export interface Diagnosed extends CheckedOperator {
  findings: Finding[];
}

// These have a place of their own on the pages.
const SHOWN_ELSEWHERE: Code[] = ['approval-needed', 'unfinished-action'];

export function diagnosedOperators({ operators, findings }: Diagnosis): Diagnosed[] {
  const byOperator = groupBy(
    findings.filter(({ code }) => !SHOWN_ELSEWHERE.includes(code)),
    ({ affects }) => affects.map(operatorKey),
  );
  return operators.map((operator) => {
    const own = byOperator.get(operatorKey(operator)) ?? [];
    return { ...operator, findings: own, status: statusGiven(operator, own) };
  });
}

function statusGiven(operator: CheckedOperator, findings: Finding[]): OperatorStatus {
  const { status } = operator;
  const worst = findings.find(({ severity }) => severity !== 'info');
  if (worst?.severity === 'error') {
    const onlyHeldUp = isRunning(operator, status) && worst.subject.kind !== Deployments.kind;
    return onlyHeldUp
      ? {
          ...status,
          state: 'warning',
          message: t('It runs, but is held up. {{cause}}', { cause: worst.message }),
        }
      : { ...status, state: 'failed', message: worst.message };
  }
  // The doctor has read the Subscription's conditions, and found them to be left over. OLM keeps only the catalog's up to date.
  const subscription = status.checks.subscription.map((check): Check =>
    check.kind === Subscriptions.kind &&
    ['failed', 'warning'].includes(check.state) &&
    operator.csv &&
    !catalogComplaint(operator.subscription)
      ? { ...check, state: 'ready', message: t('An earlier failure no longer holds.') }
      : check,
  );
  const own = summed(operator, { ...status.checks, subscription });
  if (!worst || own.state === 'failed') return own;
  return { ...own, state: own.state === 'approval' ? 'approval' : 'warning', message: worst.message };
}

export type DiagnosedExtension = CheckedExtension & { findings: Finding[] };

export function diagnosedExtensions({ extensions, findings }: Diagnosis): DiagnosedExtension[] {
  const byOperator = groupBy(findings, ({ affects }) => affects.map(operatorKey));
  return extensions.map((extension) => {
    const own = byOperator.get(operatorKey(extension)) ?? [];
    const worst = own.find(({ severity }) => severity !== 'info');
    const state =
      worst?.severity === 'error' &&
      (extension.status.state !== 'warning' || worst.subject.kind === Deployments.kind)
        ? 'failed'
        : 'warning';
    return {
      ...extension,
      findings: own,
      status: worst ? { state, message: worst.message } : extension.status,
    };
  });
}
