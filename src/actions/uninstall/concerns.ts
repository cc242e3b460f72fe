import { intentOf } from '../../engine/intent.ts';
import type { Doomed } from '../../engine/plan.ts';
import type { RequestOf } from '../../engine/request.ts';
import { nameOf } from '../../kube/objects.ts';
import { forbidsDeletingInstances } from '../../olm/bundle/wishes.ts';
import { dependsOn } from '../../olm/classic/ownership.ts';
import type { UnfinishedAction } from '../../olm/intents.ts';
import { Csvs } from '../../olm/kinds.ts';
import { note, refusal, stop, type Concern } from '../../review/concern.ts';
import { listOf, t } from '../../text/translate.ts';
import { csvDeletionConcerns } from '../removal/concerns.ts';
import type { Survey } from '../removal/survey.ts';

export type UninstallChoices = Pick<RequestOf<'uninstall'>, 'deleteInstances' | 'deleteCrds'>;

/** What speaks against an uninstall that deletes these instances, and what else the user should know. */
export function uninstallConcerns(
  survey: Survey,
  choices: UninstallChoices,
  instances: Doomed[],
  running: boolean,
): Concern[] {
  const message = survey.csvs[0]?.metadata.annotations?.['operator.openshift.io/uninstall-message'];
  const shared = survey.crds
    .filter(({ sharers }) => sharers.length > 0)
    .map(({ crd, sharers }) =>
      t('CRD {{name}} is also used by {{sharers}}.', { name: nameOf(crd), sharers: listOf(sharers) }),
    );
  return [
    ...shared.map((text) => (choices.deleteCrds ? refusal : note)('shared-crd', text)),
    ...dataConcerns(survey, choices, instances, running),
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

function dataConcerns(
  survey: Survey,
  { deleteInstances }: UninstallChoices,
  instances: Doomed[],
  running: boolean,
): Concern[] {
  const { crds, csvs, unfinished, unproven, seesEverywhere } = survey;
  const unread = crds.flatMap(({ crd, unread: reason }) =>
    reason
      ? [t('The objects of {{name}} could not be listed: {{reason}}', { name: nameOf(crd), reason })]
      : [],
  );
  if (!deleteInstances) return unread.map((message) => note('unchecked', message));
  const needCleanUp = instances.some(({ object }) => object.metadata.finalizers?.length);
  const isUnknown = csvs.length === 0 && crds.length === 0 && unfinished?.action !== 'uninstall';
  return [
    ...unread.map((message) => refusal('unchecked', message)),
    ...(isUnknown
      ? [
          refusal(
            'unchecked',
            t('It has no CSV, and no CRD is marked as its own, so there is no instance or CRD to delete.'),
          ),
        ]
      : []),
    ...(unproven.length > 0
      ? [
          stop(
            'unchecked',
            t('Only the saved request says that these CRDs are its own: {{names}}.', {
              names: listOf(unproven),
            }),
          ),
        ]
      : []),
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

/** An uninstall takes over from whatever was cut short, and no choice to delete data is taken from an intent. */
export function earlierConcerns(
  unfinished: UnfinishedAction | undefined,
  { deleteInstances, deleteCrds }: UninstallChoices,
): Concern[] {
  if (unfinished?.action === 'reinstall')
    return [
      note('resumes', t('This ends an unfinished reinstall, and deletes the settings that it had saved.')),
    ];
  const earlier = intentOf(unfinished, 'uninstall');
  if (earlier?.deleteCrds && !deleteCrds)
    return [
      note(
        'resumes',
        t(
          'This uninstall was begun with its CRDs and all their objects to be deleted. Those that are left stay, unless you choose that again.',
        ),
      ),
    ];
  return earlier?.deleteInstances && !deleteInstances
    ? [
        note(
          'resumes',
          t(
            'This uninstall was begun with its instances to be deleted. Those that are left stay, unless you choose that again.',
          ),
        ),
      ]
    : [];
}
