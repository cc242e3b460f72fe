import { liveLookup } from '../../../kube/lookup.ts';
import { nameOf, namespaceOf } from '../../../kube/objects.ts';
import type { Snapshot } from '../../../kube/snapshot.ts';
import { ALL_NAMESPACES } from '../../../olm/bundle/installModes.ts';
import { isGlobal } from '../../../olm/classic/operatorGroups.ts';
import { Csvs, OperatorGroups, Subscriptions } from '../../../olm/kinds.ts';
import { loadReview } from '../../../review/load.ts';
import type { Review } from '../../../review/review.ts';
import { sentences, t } from '../../../text/translate.ts';
import type { Run } from '../../run.ts';

const misfitIn = ({ concerns }: Review) => concerns.find(({ code }) => code === 'unsupported-mode');

/** Makes a new OperatorGroup watch only its own namespace, if just that lets the plan run. True until OLM has noticed. */
export async function narrowGroup(run: Run, snapshot: Snapshot, review: Review): Promise<boolean> {
  const namespace = namespaceOf(review.plan);
  const [group] = snapshot.list(OperatorGroups, namespace);
  if (!group) return false;
  if (!isGlobal(group)) return group.status?.namespaces?.includes(ALL_NAMESPACES) ?? false;
  const isAlone =
    snapshot.list(Subscriptions, namespace).length === 1 && snapshot.list(Csvs, namespace).length === 0;
  const misfit = misfitIn(review);
  if (!misfit || !isAlone) return false;
  const targets = [namespace];
  if (misfitIn(await loadReview(liveLookup(run.client), review.plan, { targets }))) return false;
  const { uid, resourceVersion } = group.metadata;
  await run.client.patch(OperatorGroups, group, {
    metadata: { uid, resourceVersion },
    spec: { targetNamespaces: targets },
  });
  const narrowed = t('So OperatorGroup {{name}} now watches only {{namespace}}.', {
    name: nameOf(group),
    namespace,
  });
  run.emit({ type: 'notice', message: sentences(misfit.message, narrowed) });
  return true;
}
