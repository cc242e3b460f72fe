import type { Finding } from '../../doctor/finding.ts';
import type { Doomed } from '../../engine/plan.ts';
import { nameOf } from '../../kube/objects.ts';
import { approvalOf } from '../../olm/gate.ts';
import { Subscriptions } from '../../olm/kinds.ts';
import type { Subscription } from '../../olm/types.ts';
import { refusal, stop, type Concern } from '../../review/concern.ts';
import { listOf, sentences, t } from '../../text/translate.ts';
import type { Survey } from './survey.ts';

/** Deleting a CSV is not harmless, whichever action does it. `chosen` are instances that the user chose to delete. */
export function csvDeletionConcerns(survey: Survey, chosen: Doomed[] = []): Concern[] {
  const { csvs, crds, subscriptions, snapshot, namespace } = survey;
  const chosenUids = new Set(chosen.map(({ object }) => object.metadata.uid));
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

/** While OLM is down, nothing that it made would come back. */
export const olmDownRefusal = (findings: Finding[]): Concern[] =>
  findings
    .filter(({ code }) => code === 'olm-down')
    .map(({ message }) =>
      refusal('olm-down', sentences(message, t('Nothing is deleted until it runs again.'))),
    );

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
