import { nameOf } from '../../kube/objects';
import { approvalOf } from '../../olm/gate';
import { Subscriptions } from '../../olm/kinds';
import type { Subscription } from '../../olm/types';
import { stop, type Concern } from '../../review/concern';
import { objectId } from '../../review/evidence';
import { listOf, someOf, t } from '../../text/translate';
import type { Doomed } from '../plan';
import { holdsData } from './csvCascade';
import type { Survey } from './survey';

/** Deleting a CSV is not harmless, whichever action does it. `chosen` are instances that the user chose to delete. */
export function csvDeletionConcerns(survey: Survey, chosen: Doomed[] = []): Concern[] {
  const { cascade, csvs, crds, subscriptions, snapshot, namespace } = survey;
  const chosenUids = new Set(chosen.map(({ object }) => object.metadata.uid));
  const data = cascade.objects.filter(
    (doomed) => holdsData(doomed) && !chosenUids.has(doomed.object.metadata.uid),
  );
  const converted = csvs
    .flatMap(({ spec }) => spec.webhookdefinitions ?? [])
    .flatMap(({ conversionCRDs = [] }) => conversionCRDs);
  const stranded = crds
    .filter(
      ({ crd, instances }) =>
        converted.includes(nameOf(crd)) &&
        instances?.some(({ object }) => !chosenUids.has(object.metadata.uid)) !== false,
    )
    .map(({ crd }) => nameOf(crd));
  const neighbours = snapshot
    .list(Subscriptions, namespace)
    .filter((other) => !subscriptions.includes(other));
  return [
    ...(data.length > 0
      ? [
          stop(
            'owned-data',
            t('The CSV owns these, directly or not, so they would be deleted with it: {{objects}}.', {
              objects: listOf(data.map(({ object }) => objectId(object))),
            }),
          ),
        ]
      : []),
    ...(stranded.length > 0
      ? [
          stop(
            'conversion-webhook',
            t(
              'OLM would switch off the conversion of {{crds}}, whose objects would then be read wrongly in every version but the stored one.',
              { crds: listOf(stranded) },
            ),
          ),
        ]
      : []),
    ...(cascade.unread.length > 0
      ? [
          stop(
            'unchecked',
            t('Not checked, because you may not list them: whether the CSV owns any {{kinds}}.', {
              kinds: someOf(cascade.unread, 6),
            }),
          ),
        ]
      : []),
    ...subscriptions.slice(0, 1).flatMap((subscription) => releasedUpgrades(subscription, neighbours)),
  ];
}

export const heldUpgrades = (subscriptions: Subscription[]): string[] =>
  subscriptions.flatMap(({ status }) =>
    status?.currentCSV && status.currentCSV !== status.installedCSV ? [status.currentCSV] : [],
  );

/** One Manual Subscription holds up every upgrade in its namespace. */
export function releasedUpgrades(leaving: Subscription, neighbours: Subscription[]): Concern[] {
  const isLastManual =
    approvalOf(leaving) === 'Manual' && neighbours.every((other) => approvalOf(other) === 'Automatic');
  const held = heldUpgrades(neighbours);
  if (!isLastManual || held.length === 0) return [];
  return [
    stop(
      'releases-upgrades',
      t('Only this Manual Subscription holds back {{held}}, which would then be installed.', {
        held: listOf(held),
      }),
    ),
  ];
}
