import { dequal } from 'dequal';
import { byAge, trueCondition } from '../../../kube/objects.ts';
import { Subscriptions } from '../../../olm/kinds.ts';
import { stop } from '../../../review/concern.ts';
import { groupBy } from '../../../text/groupBy.ts';
import { listOf, t } from '../../../text/translate.ts';
import { finding, quoteCondition, type Finding } from '../../finding.ts';
import { isUnresolved, type Neighbourhood } from '../../neighbourhood.ts';
import { deleting } from '../../repair.ts';

export function duplicateSubscriptions({ subscribed, namespace }: Neighbourhood): Finding[] {
  const living = subscribed.filter(({ subscription }) => !subscription.metadata.deletionTimestamp);
  return [...groupBy(living, ({ subscription }) => subscription.spec.name)].flatMap(([packageName, same]) => {
    const [kept, ...extras] = same.toSorted(
      (a, b) => Number(!a.csv) - Number(!b.csv) || byAge(a.subscription, b.subscription),
    );
    const [extra] = extras;
    if (!kept || !extra) return [];
    const blocks = same.some(
      (operator) => isUnresolved(operator) || trueCondition(operator.subscription, 'ResolutionFailed'),
    );
    const names = listOf(extras.map(({ name }) => name));
    const differs = extras.some(
      ({ subscription }) =>
        subscription.spec.config && !dequal(subscription.spec.config, kept.subscription.spec.config),
    );
    return finding('duplicate-subscription', extra.subscription, {
      severity: blocks ? 'error' : 'warning',
      message: t(
        'Subscriptions {{names}} are all for package {{packageName}}, which a namespace can hold only once.',
        { names: listOf(same.map(({ name }) => name)), packageName },
      ),
      remedy: t('Delete {{names}} and keep {{kept}}. The operator goes on running.', {
        names,
        kept: kept.name,
      }),
      evidence: quoteCondition(extra.subscription, 'ResolutionFailed'),
      affects: blocks ? subscribed : same,
      repairs: [
        {
          action: 'edit',
          title: t('Delete {{names}}', { names }),
          risk: differs
            ? stop(
                'loses-settings',
                t('The spec.config of {{names}} differs from the one that stays, and would be lost.', {
                  names,
                }),
              )
            : undefined,
          edits: deleting(Subscriptions, ...extras.map(({ subscription }) => subscription)),
          releases: namespace,
        },
      ],
    });
  });
}
