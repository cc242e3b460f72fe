import { Crds } from '../../../kube/kinds.ts';
import { nameOf } from '../../../kube/objects.ts';
import type { Snapshot } from '../../../kube/snapshot.ts';
import { verdict, type Check, type Verdict } from '../../../model/state.ts';
import { t } from '../../../text/translate.ts';
import { Csvs, InstallPlans, Subscriptions } from '../../kinds.ts';
import { secondsSince } from '../../status/check.ts';
import type { Csv, CsvPhase, Requirement } from '../../types.ts';
import type { Operator } from '../operators.ts';
import { isPlanRunning } from './installPlan.ts';

// A new CSV fails its requirements for a moment, until OLM has seen the plan's last steps.
const SETTLING_SECONDS = 30;

// These only say that a Deployment is unwell; its pods say why.
const SYMPTOMS = ['InstallCheckFailed', 'ComponentUnhealthy', 'NeedsReinstall', 'InstallWaiting'];

export const isSymptom = (csv: Csv | undefined): boolean => SYMPTOMS.includes(csv?.status?.reason ?? '');

export const isMet = ({ status }: Requirement): boolean => status === 'Present';

export const isUnestablished = ({ status }: Requirement): boolean => status === 'PresentNotAvailable';

export function checkCsv(operator: Operator, snapshot: Snapshot): Check[] {
  const { csv, subscription, plan, namespace } = operator;
  const kind = Csvs.kind;
  if (csv) return [{ kind, name: nameOf(csv), ...judge(csv, operator, snapshot) }];
  const { currentCSV: name, installedCSV } = subscription?.status ?? {};
  if (!name) return [];
  const result = !snapshot.sees(Csvs, namespace)
    ? verdict('unknown', t('CSV {{name}} could not be read.', { name }))
    : plan?.status?.phase === 'Complete' || installedCSV === name
      ? verdict(
          'failed',
          t('CSV {{name}} does not exist, and OLM will not run its finished plan again.', { name }),
        )
      : verdict('progressing', t('CSV {{name}} has not been created yet.', { name }));
  return [{ kind, name, ...result }];
}

function judge(csv: Csv, { plan, namespace }: Operator, snapshot: Snapshot): Verdict {
  const { phase, reason, message = '' } = csv.status ?? {};
  const name = nameOf(csv);
  const settling =
    isPlanRunning(plan) || secondsSince(csv.metadata.creationTimestamp, snapshot.now) < SETTLING_SECONDS;
  if (csv.metadata.deletionTimestamp)
    return verdict('progressing', t('CSV {{name}} is being deleted.', { name }));
  if (phase === 'Succeeded') return verdict('ready', t('OLM reports that it succeeded.'));
  const failure = lastFailure(csv);
  if (failure !== undefined)
    return verdict('failed', t('CSV {{name}} failed: {{message}}', { name, message: failure }));
  if (!phase)
    return verdict(
      settling ? 'progressing' : 'warning',
      t('OLM has not looked at CSV {{name}} yet.', { name }),
    );
  const unmet =
    reason === 'RequirementsNotMet'
      ? (csv.status?.requirementStatus ?? []).filter((item) => !isMet(item))
      : [];
  const hasRun = csv.status?.conditions?.some((past) => past.phase === 'Succeeded');
  // A busy API server takes minutes to establish a CRD, and a busy OLM to notice one.
  const blocking = unmet.find(
    (item) =>
      hasRun ||
      item.kind !== Crds.kind ||
      !(isUnestablished(item) || (item.message === 'CRD is not present' && snapshot.get(Crds, item.name))),
  );
  const [first] = unmet;
  if (first) {
    const { kind, name: lacking, message: why } = blocking ?? first;
    const text = t('A requirement is not met, {{kind}} {{name}}: {{message}}', {
      kind,
      name: lacking,
      message: why,
    });
    if (hasRun || kind === Csvs.kind) return verdict('failed', text);
    // The plan creates what a new CSV requires, and may still be at it.
    const seesPlans = snapshot.sees(InstallPlans, namespace) && snapshot.sees(Subscriptions, namespace);
    if (!plan && !seesPlans) return verdict('unknown', text);
    return verdict(settling || !blocking ? 'progressing' : 'failed', text);
  }
  const state = reason === 'OperatorConditionNotUpgradeable' ? 'warning' : 'progressing';
  return verdict(state, t('CSV {{name}} is {{phase}}: {{message}}', { name, phase, message }));
}

/** The phases that it has gone through since it last succeeded. OLM keeps the last twenty. */
export function sinceSuccess({ status }: Csv): CsvPhase[] {
  const history = status?.phase === 'Succeeded' ? [] : (status?.conditions ?? []);
  return history.slice(history.findLastIndex(({ phase }) => phase === 'Succeeded') + 1);
}

/** OLM gave up on its Deployments after five minutes, and started again. */
export const hasTimedOut = (csv: Csv): boolean =>
  sinceSuccess(csv).some(({ message }) => message === 'install timeout');

/** OLM retries a failed install at once, so the cause is mostly found a few phases back. */
export function lastFailure({ status }: Csv): string | undefined {
  if (status?.phase === 'Failed') return status.message ?? status.reason ?? '';
  const recent = status?.conditions?.slice(-5) ?? [];
  const last = recent.findLast(
    ({ phase, reason }) => phase === 'Succeeded' || reason?.startsWith('InstallComponentFailed'),
  );
  return last?.phase === 'Failed' ? last.message : undefined;
}
