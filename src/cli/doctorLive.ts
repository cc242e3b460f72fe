import { examineCluster, type Examined } from '../actions/examine.ts';
import { proposeRepair } from '../actions/repair/propose.ts';
import { findingId } from '../doctor/finding.ts';
import { messageOf } from '../kube/transport.ts';
import type { UpgradeTarget } from '../olm/compatibility.ts';
import { connectToOlm } from './cluster.ts';
import type { DoctorOptions } from './doctor.ts';
import { newOutcome, perform, type Outcome } from './runAction.ts';
import { report, untilInterrupted } from './terminal.ts';

interface Attempt extends Outcome {
  finding: string;
  repair: string;
}

/** Under `--fix`, takes the findings one at a time and diagnoses again in between, as one repair can cure or reveal others. */
export async function examineAndFix(
  options: DoctorOptions,
  target: UpgradeTarget | undefined,
): Promise<{ examined: Examined; repairs?: Attempt[] }> {
  const { client } = await connectToOlm(options);
  let examined = await examineCluster(client, options.namespace, target);
  if (!options.fix) return { examined };
  const interrupted = untilInterrupted();
  const repairs: Attempt[] = [];
  while (!interrupted.aborted) {
    const found = examined.findings.find(
      (candidate) =>
        candidate.severity !== 'info' &&
        candidate.repairs.length > 0 &&
        !repairs.some(({ finding }) => finding === findingId(candidate)),
    );
    const repair = found?.repairs[0];
    if (!found || !repair) break;
    if (examined.findings[0]?.code === 'olm-down') {
      report('Nothing is repaired while OLM is down, as it could not install again what a repair removes.');
      break;
    }
    const attempt: Attempt = { finding: findingId(found), repair: repair.title, ...newOutcome() };
    repairs.push(attempt);
    report(`${attempt.finding}: ${found.message}`);
    report(`Repair: ${repair.title}`);
    try {
      const { cleanUp, ...proposal } = await proposeRepair(client, found, repair, options.namespace);
      await perform(
        client,
        { ...proposal, stepNames: [], onFailure: cleanUp },
        options,
        attempt,
        interrupted,
      );
    } catch (error) {
      attempt.error = messageOf(error);
      report(attempt.error);
    }
    report('');
    if (attempt.steps.some(({ state }) => state !== 'pending'))
      examined = await examineCluster(client, options.namespace, target);
  }
  return { examined, repairs };
}
