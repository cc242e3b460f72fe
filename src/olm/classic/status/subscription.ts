import { trueCondition } from '../../../kube/objects.ts';
import type { Snapshot } from '../../../kube/snapshot.ts';
import { verdict, type Check, type Verdict } from '../../../model/state.ts';
import { listOf, t } from '../../../text/translate.ts';
import { OperatorGroups, Subscriptions } from '../../kinds.ts';
import { PATIENCE_SECONDS, secondsSince } from '../../status/check.ts';
import type { Subscription } from '../../types.ts';
import { describeTargets, targetsOf } from '../operatorGroups.ts';
import type { Operator } from '../operators.ts';

/** With none or two, OLM makes no plan and reports nothing. */
export function checkOperatorGroup({ namespace }: Operator, snapshot: Snapshot): Check[] {
  if (!snapshot.sees(OperatorGroups, namespace)) return [];
  const groups = snapshot.list(OperatorGroups, namespace);
  const name = listOf(groups.map(({ metadata }) => metadata.name));
  const [group, second] = groups;
  const result = !group
    ? verdict('failed', t('{{namespace}} has no OperatorGroup, and OLM needs exactly one.', { namespace }))
    : second
      ? verdict(
          'failed',
          t('{{namespace}} has OperatorGroups {{name}}, and OLM needs exactly one.', { namespace, name }),
        )
      : verdict('ready', t('Watches {{targets}}.', { targets: describeTargets(targetsOf(group)) }));
  return [{ kind: OperatorGroups.kind, name, ...result }];
}

export function checkSubscription(operator: Operator, snapshot: Snapshot): Check[] {
  const { subscription, name } = operator;
  return subscription ? [{ kind: Subscriptions.kind, name, ...judge(operator, subscription, snapshot) }] : [];
}

function judge(operator: Operator, subscription: Subscription, snapshot: Snapshot): Verdict {
  const { source, sourceNamespace, channel = t('default') } = subscription.spec;
  const complaint = catalogComplaint(subscription);
  if (complaint)
    return verdict(
      operator.csv ? 'warning' : 'failed',
      t('OLM reports: {{message}}', { message: complaint }),
    );
  if (subscription.status?.currentCSV) {
    const catalog = `${sourceNamespace}/${source}`;
    return verdict('ready', t('Follows channel {{channel}} of catalog {{catalog}}.', { channel, catalog }));
  }
  const unpacking = trueCondition(subscription, 'BundleUnpacking');
  const failure =
    trueCondition(subscription, 'BundleUnpackFailed') ?? (unpacking?.message ? unpacking : undefined);
  if (failure) return verdict('failed', failure.message ?? t('The bundle could not be unpacked.'));
  if (unpacking) return verdict('progressing', t('OLM is unpacking the bundle.'));
  const isLate = secondsSince(subscription.metadata.creationTimestamp, snapshot.now) > PATIENCE_SECONDS;
  // Our gate fails resolution for a moment, as does every upgrade nearby. The doctor tells which failures last.
  return isLate
    ? verdict('warning', t('OLM has not resolved this Subscription.'))
    : verdict('progressing', t('Waiting for OLM to resolve the Subscription.'));
}

/** About its own catalog. The condition also tells of others that it can see. */
function catalogComplaint(subscription: Subscription): string | undefined {
  const message = trueCondition(subscription, 'CatalogSourcesUnhealthy')?.message;
  return message?.startsWith('targeted catalogsource') ? message : undefined;
}
