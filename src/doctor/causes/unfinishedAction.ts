import { ConfigMaps } from '../../kube/kinds.ts';
import { namespaceOf } from '../../kube/objects.ts';
import { INTENT_LABEL } from '../../olm/gate.ts';
import { stop } from '../../review/concern.ts';
import { jsonOrUndefined, textAt } from '../../text/json.ts';
import { sentences, t } from '../../text/translate.ts';
import type { Examination } from '../examination.ts';
import { finding, quote, type Finding } from '../finding.ts';
import type { Repair } from '../repair.ts';

// As long as the CLI waits by default.
const ABANDONED_SECONDS = 300;

/** One of our own actions that is under way, or was cut short. */
export function unfinishedActions(exam: Examination): Finding[] {
  return exam.snapshot.list(ConfigMaps, exam.scope.namespace).flatMap((note) => {
    const action = note.metadata.labels?.[INTENT_LABEL];
    if (!action) return [];
    const intent = jsonOrUndefined(note.data?.intent);
    const [namespace, packageName] = [namespaceOf(note), textAt(intent, 'packageName') ?? ''];
    const operator = { namespace, name: packageName };
    const abandoned = exam.secondsSince(note.metadata.creationTimestamp) > ABANDONED_SECONDS;
    const atGate = action === 'install' || action === 'change';
    const risk = stop('may-be-running', t('It may still be running in another tab or terminal.'));
    const repairs: Repair[] = atGate
      ? [
          { action: 'resume', title: t('Resume'), operator, risk },
          { action: 'cancel', title: t('Cancel it'), operator, risk },
        ]
      : action === 'reinstall'
        ? [{ action, title: t('Resume'), operator, risk }]
        : [];
    return finding('unfinished-action', note, {
      severity: abandoned ? 'warning' : 'info',
      message: sentences(
        t('An action on {{packageName}} ({{action}}) has not finished.', { packageName, action }),
        atGate && t('Until it ends, it holds up the upgrades of its whole namespace.'),
      ),
      remedy: t('If nobody is running it, resume it from the Installed page, or run the same command again.'),
      evidence: quote(note, 'metadata.creationTimestamp', note.metadata.creationTimestamp),
      affects: [{ namespace, name: textAt(intent, 'subscription') ?? packageName }],
      repairs,
    });
  });
}
