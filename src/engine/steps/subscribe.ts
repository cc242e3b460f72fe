import { nameOf, namespaceOf, trueCondition, type Manifest } from '../../kube/objects.ts';
import { HELD_CSV } from '../../olm/gate.ts';
import { Subscriptions } from '../../olm/kinds.ts';
import { textAt } from '../../text/json.ts';
import { t } from '../../text/translate.ts';
import { lastingFor, waitUntil, type Run } from '../run.ts';
import { TIMINGS } from '../timings.ts';
import { create } from './create.ts';

/**
 * Creates a Manual Subscription where OLM may be in the middle of a resolution. OLM lists a namespace's
 * Subscriptions twice in each: one that appears in between gets a plan with its neighbours' approval, past
 * the gate, or the status of a deleted one of its name. So it first asks for a version that does not exist.
 * OLM's writing to it then shows that no resolution from before its time is still running.
 */
export async function subscribeHeld(run: Run, object: Manifest, same: string[] | undefined): Promise<void> {
  const { client } = run;
  await create(run, {
    kind: Subscriptions,
    object: { ...object, spec: { ...(object.spec as object), startingCSV: HELD_CSV } },
    same,
  });
  const isSilent = lastingFor(TIMINGS.silence);
  await waitUntil(run, async (watched, again) => {
    const live = await watched.find(Subscriptions, nameOf(object), namespaceOf(object));
    if (live?.spec.startingCSV !== HELD_CSV) return undefined;
    const inherited = live.status?.currentCSV !== undefined;
    if (!inherited && !trueCondition(live, 'ResolutionFailed') && !isSilent(true, again)) {
      return t('Waiting for OLM to take note of the Subscription.');
    }
    if (inherited)
      await client.replace(
        Subscriptions,
        { ...live, status: { lastUpdated: live.status?.lastUpdated } },
        'status',
      );
    await client.patch(Subscriptions, live, {
      metadata: { uid: live.metadata.uid },
      spec: { startingCSV: textAt(object, 'spec', 'startingCSV') ?? null },
    });
    return undefined;
  });
}
