import { findingId } from '../../doctor/finding.ts';
import { ignoring } from '../../kube/transport.ts';
import { t } from '../../text/translate.ts';
import { examineCluster } from '../examine.ts';
import type { Run, StepOf } from '../plan.ts';
import { Hopeless, waitUntil } from './waiting.ts';

// OLM can take a minute to look at a namespace again.
const CURE_MS = 120_000;

export async function recheck(run: Run, step: StepOf<'recheck'>): Promise<void> {
  const started = Date.now();
  await waitUntil(run, async () => {
    const { findings } = await examineCluster(run.client, step.namespace);
    const left = findings.find((found) => findingId(found) === step.findingId);
    if (left && Date.now() - started > CURE_MS)
      throw new Hopeless(t('The repair was made, but did not help. {{message}}', { message: left.message }));
    return left && t('Waiting for OLM to catch up.');
  });
}

const TOUCHED = 'operator-hub/touched';

/** A label, because OLM copies a CSV's annotations to its pods, which would restart them. */
export async function touch({ client }: Run, { kind, object }: StepOf<'touch'>): Promise<void> {
  for (const value of ['true', null])
    await client.patch(kind, object, { metadata: { labels: { [TOUCHED]: value } } }).catch(ignoring(404));
}
