import { repairRequest } from '../../actions/repair/request.ts';
import { findingId, type Finding } from '../../doctor/finding.ts';
import { Namespaces } from '../../kube/kinds.ts';
import { ignoring, messageOf } from '../../kube/transport.ts';
import type { Examined } from '../../observer/diagnosis.ts';
import { examineCluster } from '../../observer/examine.ts';
import type { UpgradeTarget } from '../../olm/openshift/compatibility.ts';
import { clusterOf } from '../cluster.ts';
import { newOutcome, type Outcome } from '../progress.ts';
import { perform, within, type ActionOptions } from '../runAction.ts';
import { report, untilInterrupted } from '../terminal.ts';

export interface DoctorOptions extends Omit<ActionOptions, 'namespace'> {
  namespace?: string;
  from?: string;
  fix?: boolean;
  images?: boolean;
  upgradeTo?: string;
  failOn?: 'error' | 'warning';
}

interface Attempt extends Outcome {
  finding: string;
  repair: string;
}

/** Under `--fix`, takes the findings one at a time and diagnoses again in between, as one repair can cure or reveal others. */
export async function examineAndFix(
  options: DoctorOptions,
  target: UpgradeTarget | undefined,
): Promise<{ examined: Examined; repairs?: Attempt[] }> {
  const cluster = await clusterOf(options);
  const interrupted = untilInterrupted();
  const examine = () =>
    within(cluster, options, interrupted, ({ client }) => examineCluster(client, options.namespace, target));
  let examined = await examine();
  const { namespace } = options;
  if (namespace !== undefined && examined.installations.length === 0) {
    await within(cluster, options, interrupted, async ({ client }) => {
      const found = await client
        .list({ kind: Namespaces, name: namespace, view: 'metadata' })
        .catch(ignoring(403));
      if (found?.length === 0) throw new Error(`Namespace ${namespace} does not exist.`);
    });
  }
  if (!options.fix) return { examined };
  const offered = ({ repairs: [first] }: Finding) => (first?.attended && options.yes ? undefined : first);
  const repairs: Attempt[] = [];
  while (!interrupted.aborted) {
    const found = examined.findings.find(
      (candidate) =>
        candidate.severity !== 'info' &&
        offered(candidate) &&
        !repairs.some(({ finding }) => finding === findingId(candidate)),
    );
    const repair = found && offered(found);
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
      await perform(cluster, repairRequest(found, repair, options.namespace), options, attempt, interrupted);
    } catch (error) {
      attempt.error = messageOf(error);
      report(attempt.error);
    }
    report('');
    examined = await examine();
  }
  return { examined, repairs };
}
