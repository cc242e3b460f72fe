import type { KubeClient } from '../../kube/client.ts';
import type { Kind } from '../../kube/kinds.ts';
import { nameOf, type KubeObject } from '../../kube/objects.ts';
import { ignoring } from '../../kube/transport.ts';
import { InstallPlans, Subscriptions } from '../../olm/kinds.ts';
import { isStale } from '../../olm/ownership.ts';
import { holds, isWaiting, packagesOf } from '../../olm/plans.ts';
import type { InstallPlan, Subscription } from '../../olm/types.ts';
import { objectId, placeOf } from '../../review/evidence.ts';
import { listOf, someOf, t } from '../../text/translate.ts';
import type { Doomed, Run, StepOf } from '../plan.ts';
import { asReviewed } from './asReviewed.ts';
import { waitUntil } from './waiting.ts';

export async function remove(
  run: Run,
  { objects, awaitGone = [] }: Pick<StepOf<'delete'>, 'objects' | 'awaitGone'>,
): Promise<void> {
  const { client } = run;
  for (const { kind, object, emptyOf } of objects) {
    await expectNoObjects(client, object, emptyOf);
    await asReviewed(client, { kind, object }, (live) =>
      client.delete(kind, live, live.metadata.resourceVersion),
    );
  }
  let left = [...objects, ...awaitGone];
  await waitUntil(run, async () => {
    const live = await Promise.all(left.map((doomed) => stillThere(run, doomed)));
    left = left.filter((_, index) => live[index]);
    const first = live.find(Boolean);
    const finalizers = listOf(first?.metadata.finalizers ?? []);
    if (!first) return undefined;
    return finalizers
      ? t('Waiting for {{object}} to go, which waits for {{finalizers}}.', {
          object: objectId(first),
          finalizers,
        })
      : t('Waiting for {{object}} to go.', { object: objectId(first) });
  });
}

export async function expectNoObjects(
  client: KubeClient,
  crd: KubeObject,
  kind: Kind | undefined,
): Promise<void> {
  const unseen = (kind && (await client.list({ kind, view: 'metadata' }).catch(ignoring(404)))) ?? [];
  if (unseen.length === 0) return;
  throw new Error(
    t('{{name}} still has objects, which would go with it: {{objects}}.', {
      name: nameOf(crd),
      objects: someOf(unseen.map(placeOf), 5),
    }),
  );
}

async function stillThere({ client }: Run, { kind, object: { metadata } }: Doomed) {
  const live = await client.find(kind, metadata.name, metadata.namespace);
  return live && (!metadata.uid || live.metadata.uid === metadata.uid) ? live : undefined;
}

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
export async function clearPlans(
  run: Run,
  { namespace, packageName, csvNames }: StepOf<'clear-plans'>,
): Promise<void> {
  const plans = await run.client.list({ kind: InstallPlans, namespace });
  const remaining = await run.client.list({ kind: Subscriptions, namespace });
  await remove(run, {
    objects: plansLeftBy(plans, remaining, packageName, csvNames).map((object) => ({
      kind: InstallPlans,
      object,
    })),
  });
}
