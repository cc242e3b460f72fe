import { nameOf } from '../../kube/objects.ts';
import { pause } from '../../kube/pause.ts';
import { readNamespace } from '../../observer/readNamespace.ts';
import { installsFor, isStale } from '../../olm/classic/ownership.ts';
import { holds, isWaiting, packagesOf } from '../../olm/classic/plans.ts';
import type { PackageIn } from '../../olm/intents.ts';
import { InstallPlans, Subscriptions } from '../../olm/kinds.ts';
import type { InstallPlan, Subscription } from '../../olm/types.ts';
import { t } from '../../text/translate.ts';
import { Hopeless, Moved } from '../errors.ts';
import type { StepOf } from '../plan.ts';
import type { Run } from '../run.ts';
import { remove } from './remove.ts';
import { csvsOfPackage } from './subscribed.ts';

/** The plans of a package whose Subscription has gone: the stale ones, and those that can never be approved. */
export function plansLeftBy(
  plans: InstallPlan[],
  remaining: Subscription[],
  packageName: string,
  csvNames: string[],
): InstallPlan[] {
  const resubscribed = remaining.some(({ spec }) => spec.name === packageName);
  return plans.filter(
    (plan) =>
      (packagesOf(plan).includes(packageName) || csvNames.some((name) => holds(plan, name))) &&
      (isStale(plan, remaining) || (isWaiting(plan) && !resubscribed)),
  );
}

/** Worked out afresh, because OLM may have made another plan since the preview. */
export async function clearPlans(run: Run, step: StepOf<'clear-plans'>): Promise<void> {
  const { namespace, packageName, csvNames, waitingFor, afterMs = 0 } = step;
  await pause(afterMs, run.signal);
  const snapshot = await readNamespace(run.client, namespace);
  const plans = snapshot.list(InstallPlans, namespace);
  const subscription = snapshot.get(Subscriptions, waitingFor, namespace);
  const doomed = subscription
    ? plans.filter((plan) => isWaiting(plan) && installsFor(plan, subscription))
    : plansLeftBy(plans, snapshot.list(Subscriptions, namespace), packageName, csvNames);
  await remove(run, { objects: doomed.map((object) => ({ kind: InstallPlans, object })) });
  if (step.uninstalled) await expectUninstalled(run, step);
}

async function expectUninstalled({ client }: Run, { namespace, packageName }: PackageIn): Promise<void> {
  const snapshot = await readNamespace(client, namespace);
  const again = snapshot.list(Subscriptions, namespace).find(({ spec }) => spec.name === packageName);
  if (again)
    throw new Hopeless(
      t(
        'It is being installed again, by a new Subscription {{name}}. Find what made that, such as an operator that needs it.',
        { name: nameOf(again) },
      ),
    );
  const [csv] = csvsOfPackage(snapshot, namespace, packageName);
  if (csv) throw new Moved(t('OLM has installed {{name}} meanwhile.', { name: nameOf(csv) }));
}
