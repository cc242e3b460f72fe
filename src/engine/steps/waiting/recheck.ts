import { findingId } from '../../../doctor/finding.ts';
import { ignoring } from '../../../kube/transport.ts';
import { examineCluster } from '../../../observer/examine.ts';
import { t } from '../../../text/translate.ts';
import { Hopeless } from '../../errors.ts';
import type { StepOf } from '../../plan.ts';
import { lastingFor, waitUntil, type Run } from '../../run.ts';
import { TIMINGS } from '../../timings.ts';

export async function recheck(run: Run, step: StepOf<'recheck'>): Promise<void> {
  const isTooLate = lastingFor(TIMINGS.cure);
  await waitUntil(run, async (client, again) => {
    const { findings } = await examineCluster(client, step.namespace);
    const left = findings.find((found) => findingId(found) === step.findingId);
    // Some findings rest on what cannot be watched, such as a log.
    again(TIMINGS.retry * 5);
    if (isTooLate(true, again) && left)
      throw new Hopeless(t('The repair was made, but did not help. {{message}}', { message: left.message }));
    return left && t('Waiting for OLM to catch up.');
  });
}

/** Set and removed again at once. The gate's opening removes one that a cut left on a Subscription. */
export const TOUCHED = 'operator-hub/touched';

/** A label, because OLM copies a CSV's annotations to its pods, which would restart them. */
export async function touch({ client }: Run, { kind, object }: StepOf<'touch'>): Promise<void> {
  for (const value of ['true', null])
    await client.patch(kind, object, { metadata: { labels: { [TOUCHED]: value } } }).catch(ignoring(404));
}
