import { nameOf } from '../../kube/objects.ts';
import { Csvs } from '../../olm/kinds.ts';
import { dependsOn } from '../../olm/ownership.ts';
import { isRunning, statusOf } from '../../olm/status/operatorStatus.ts';
import { forbidsDeletingInstances } from '../../olm/wishes.ts';
import { note, refusal, stop, type Concern } from '../../review/concern.ts';
import { listOf, t } from '../../text/translate.ts';
import type { Doomed } from '../plan.ts';
import { csvDeletionConcerns } from '../removal/concerns.ts';
import type { Survey } from '../removal/survey.ts';
import type { UninstallChoices } from './propose.ts';

/** What speaks against an uninstall that deletes these instances, and what else the user should know. */
export function uninstallConcerns(survey: Survey, choices: UninstallChoices, instances: Doomed[]): Concern[] {
  const message = survey.csvs[0]?.metadata.annotations?.['operator.openshift.io/uninstall-message'];
  const shared = survey.crds
    .filter(({ sharers }) => sharers.length > 0)
    .map(({ crd, sharers }) =>
      t('CRD {{name}} is also used by {{sharers}}.', { name: nameOf(crd), sharers: listOf(sharers) }),
    );
  return [
    ...shared.map((text) => (choices.deleteCrds ? refusal : note)('shared-crd', text)),
    ...dataConcerns(survey, choices, instances),
    ...csvDeletionConcerns(survey, instances),
    ...dependents(survey),
    ...(instances.length > 0 && survey.csvs.some(({ metadata }) => forbidsDeletingInstances(metadata))
      ? [
          stop(
            'own-removal',
            t(
              'The operator asks that its instances be removed only in the way that its own documentation describes.',
            ),
          ),
        ]
      : []),
    ...(message ? [note('uninstall-message', t('The operator says: {{message}}', { message }))] : []),
  ];
}

function dataConcerns(survey: Survey, { deleteInstances }: UninstallChoices, instances: Doomed[]): Concern[] {
  const { crds, operator, snapshot, seesEverywhere } = survey;
  const unread = crds.flatMap(({ crd, unread: reason }) =>
    reason
      ? [t('The objects of {{name}} could not be listed: {{reason}}', { name: nameOf(crd), reason })]
      : [],
  );
  if (!deleteInstances) return unread.map((message) => note('unchecked', message));
  const needCleanUp = instances.some(({ object }) => object.metadata.finalizers?.length);
  const running = operator && isRunning(operator, statusOf(operator, snapshot));
  return [
    ...unread.map((message) => refusal('unchecked', message)),
    ...(seesEverywhere
      ? []
      : [
          refusal(
            'unchecked',
            t('You cannot see every namespace, so another install may use these instances and CRDs.'),
          ),
        ]),
    ...(needCleanUp && !running
      ? [
          refusal(
            'operator-down',
            t(
              'Its instances have finalizers, and the operator is not running to finish them. Repair it first.',
            ),
          ),
        ]
      : []),
  ];
}

function dependents({ snapshot, namespace, csvs }: Survey): Concern[] {
  const needing = snapshot
    .list(Csvs, namespace)
    .filter((other) => !csvs.includes(other) && csvs.some((csv) => dependsOn(other, csv)));
  if (needing.length === 0) return [];
  return [
    stop(
      'dependents',
      t('It is needed by {{dependents}}, which would stop working. OLM may also install it again.', {
        dependents: listOf(needing.map(nameOf)),
      }),
    ),
  ];
}
