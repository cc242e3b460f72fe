import type { Snapshot } from '../../kube/snapshot.ts';
import { t } from '../../text/translate.ts';
import type { Operator } from '../operators.ts';
import { checkApis } from './apis.ts';
import { bySeverity, verdict, type Check, type Verdict } from './check.ts';
import { checkCsv, isSymptom } from './csv.ts';
import { checkInstallPlan } from './installPlan.ts';
import { checkOperatorGroup, checkSubscription } from './subscription.ts';
import { checkWorkloads } from './workloads.ts';

export interface OperatorStatus extends Verdict {
  checks: Record<'subscription' | 'plan' | 'csv' | 'apis' | 'workloads', Check[]>;
}

/** Ready only when every check is. Otherwise the worst check speaks, and of equals the nearest to the cause. */
export function statusOf(operator: Operator, snapshot: Snapshot): OperatorStatus {
  const checks = {
    subscription: [...checkOperatorGroup(operator, snapshot), ...checkSubscription(operator, snapshot)],
    plan: checkInstallPlan(operator, snapshot),
    csv: checkCsv(operator, snapshot),
    apis: checkApis(operator, snapshot),
    workloads: checkWorkloads(operator, snapshot),
  };
  return summed(operator, checks);
}

export function summed(operator: Operator, checks: OperatorStatus['checks']): OperatorStatus {
  const { subscription, plan, csv, apis, workloads } = checks;
  const running = isSymptom(operator.csv) ? [...apis, ...workloads, ...csv] : [...csv, ...apis, ...workloads];
  const [worst] = [...subscription, ...plan, ...running].sort(bySeverity);
  const { state, message } = worst && worst.state !== 'ready' ? worst : allReady(operator);
  return { state, message, checks };
}

function allReady({ csv, subscription }: Operator): Verdict {
  const version = csv?.spec.version;
  return verdict(
    'ready',
    subscription
      ? t('Version {{version}} is running.', { version })
      : t('Version {{version}} is running, with no Subscription to upgrade it.', { version }),
  );
}

/** Its one CSV, with its CRDs and pods, is ready. An upgrade may still wait, or be blocked. */
export const isRunning = ({ csvs }: Operator, { checks }: OperatorStatus): boolean =>
  csvs.length === 1 &&
  [...checks.csv, ...checks.apis, ...checks.workloads].every(({ state }) => state === 'ready');
