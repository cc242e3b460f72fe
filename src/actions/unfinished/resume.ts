import { intentOf, type IntentOf } from '../../engine/intent.ts';
import { refused, type Context, type Draft } from '../../engine/proposal.ts';
import type { RequestOf } from '../../engine/request.ts';
import { nameOf } from '../../kube/objects.ts';
import type { PackageIn } from '../../olm/intents.ts';
import { Subscriptions } from '../../olm/kinds.ts';
import { stop } from '../../review/concern.ts';
import { t } from '../../text/translate.ts';
import { draftChange } from '../change/propose.ts';
import { savedEdit, settingsOf } from '../change/settings.ts';

export const nothingUnfinished = ({ namespace, packageName }: PackageIn): Draft =>
  refused(
    'gone',
    t('No action on {{packageName}} in {{namespace}} is unfinished.', { packageName, namespace }),
  );

/** Makes the saved request again. It is shown and checked like any other, and carries no consent. */
export async function draftResume(context: Context, request: RequestOf<'resume'>): Promise<Draft> {
  const { namespace, packageName: name } = request;
  const found = await context.unfinished(request);
  if (!found) return nothingUnfinished(request);
  const [install, change] = [intentOf(found, 'install'), intentOf(found, 'change')];
  if (install) {
    const { packageName, channel, csv, mode, targets: watched, approval, extras } = install;
    const catalog = `${install.catalogNamespace}/${install.catalog}`;
    return context.draft({
      action: 'install',
      namespace,
      packageName,
      catalog,
      channel,
      csv,
      mode,
      watched,
      approval,
      extras,
    });
  }
  if (change) return resumeChange(context, change, request);
  if (intentOf(found, 'reinstall')) return context.draft({ action: 'reinstall', namespace, name });
  if (intentOf(found, 'uninstall')) {
    const draft = await context.draft({ action: 'uninstall', namespace, name });
    const message = t(
      'This uninstalls {{name}}. Anyone who can write a ConfigMap here could have asked for that.',
      { name },
    );
    return { ...draft, concerns: [stop('resumes', message), ...draft.concerns] };
  }
  return refused(
    'cannot-resume',
    found.action === 'restore'
      ? t('A restore resumes from its file: run "operator-hub restore FILE" again.')
      : t('ConfigMap {{name}} does not hold a request that can be read. Undo or discard it.', {
          name: nameOf(found.object),
        }),
  );
}

async function resumeChange(
  context: Context,
  intent: IntentOf<'change'>,
  { choices }: RequestOf<'resume'>,
): Promise<Draft> {
  const { namespace, packageName, subscription: name, repair, before } = intent;
  const repairing = repair && (await context.draft({ action: 'repair', ...repair, namespace }));
  if (repairing?.holds?.some((hold) => hold.packageName === packageName && hold.continues)) return repairing;

  const subscription = await context.client.find(Subscriptions, name, namespace);
  if (subscription?.spec.name !== packageName)
    return refused(
      'cannot-resume',
      t('Subscription {{name}} no longer exists. Discard the change.', { name }),
    );
  const live = settingsOf(subscription);
  const edit = await savedEdit(context.client, intent);
  // The Secret is written before anything is changed, and deleted after everything is.
  if (!edit && live.channel === before.channel && live.installPlanApproval === before.installPlanApproval)
    return refused(
      'cannot-resume',
      t(
        'It was cut short before its settings were saved, and changed nothing. Discard it, and make the change again.',
      ),
    );
  return draftChange(
    context,
    { action: 'change', namespace, name, base: live, wanted: live, ...edit, choices },
    intent,
  );
}
