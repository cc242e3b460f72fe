import { nameOf } from '../../kube/objects.ts';
import { approvalOf } from '../../olm/gate.ts';
import { Subscriptions } from '../../olm/kinds.ts';
import type { Subscription } from '../../olm/types.ts';
import { stop, type Concern } from '../../review/concern.ts';
import { objectId } from '../../review/evidence.ts';
import { listOf, someOf, t } from '../../text/translate.ts';
import type { Doomed } from '../plan.ts';
import { holdsData, type Cascade } from './cascade.ts';
import type { Survey } from './survey.ts';

/** Deleting a CSV is not harmless, whichever action does it. `chosen` are instances that the user chose to delete. */
export function csvDeletionConcerns(survey: Survey, chosen: Doomed[] = []): Concern[] {
  const { cascade, csvs, crds, subscriptions, snapshot, namespace } = survey;
  const chosenUids = new Set(chosen.map(({ object }) => object.metadata.uid));
  const unchosen = cascade.objects.filter(({ object }) => !chosenUids.has(object.metadata.uid));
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
    ...cascadeConcerns({ ...cascade, objects: unchosen }, t('The CSV')),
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
    ...subscriptions.slice(0, 1).flatMap((subscription) => releasedUpgrades(subscription, neighbours)),
  ];
}

export function cascadeConcerns({ objects, unread }: Cascade, owner: string): Concern[] {
  const data = objects.filter(holdsData).map(({ object }) => objectId(object));
  return [
    data.length > 0 &&
      stop(
        'owned-data',
        t('{{owner}} owns these, directly or not, so they would be deleted with it: {{objects}}.', {
          owner,
          objects: listOf(data),
        }),
      ),
    unread.length > 0 &&
      stop(
        'unchecked',
        t('{{owner}} may own objects of kinds that you may not list: {{kinds}}.', {
          owner,
          kinds: someOf(unread, 6),
        }),
      ),
  ].filter((concern) => concern !== false);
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
