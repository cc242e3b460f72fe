import { Alert, AlertActionLink, PageSection } from '@patternfly/react-core';
import { keyOf } from '../../kube/objects.ts';
import { csvsQuery, subscriptionsQuery } from '../../olm/classic/operators.ts';
import {
  canUndo,
  describeAction,
  describeHolder,
  harmOf,
  intentsQuery,
  isHeld,
  unfinishedIn,
  type UnfinishedAction,
} from '../../olm/intents.ts';
import { sentences, t } from '../../text/translate.ts';
import { useSnapshot } from '../cluster/useSnapshot.ts';
import { useDialog } from '../components/DialogLayer.tsx';
import { ActionDialog } from './ActionDialog.tsx';
import { UninstallDialog } from './UninstallDialog.tsx';

type Choice = 'resume' | 'undo' | 'discard';

/** Actions whose saved intent is still there: running elsewhere, or cut short. */
export function Unfinished({ namespace, name }: { namespace?: string; name?: string }) {
  const all = unfinishedIn(useSnapshot([intentsQuery(namespace)]).snapshot);
  return all
    .filter(({ packageName, subscription }) => !name || name === packageName || name === subscription)
    .map((unfinished) => <UnfinishedAlert key={keyOf(unfinished.object)} unfinished={unfinished} />);
}

function UnfinishedAlert({ unfinished }: { unfinished: UnfinishedAction }) {
  const showDialog = useDialog();
  const { action, namespace, packageName } = unfinished;
  const { snapshot } = useSnapshot([subscriptionsQuery(namespace), csvsQuery(namespace)]);
  const title = t('{{action}} has not finished', { action: describeAction(unfinished) });
  const verbs = { resume: t('Resume'), undo: t('Undo'), discard: t('Discard') };
  const choose = (choice: Choice) =>
    showDialog((close) =>
      choice === 'resume' && action === 'uninstall' ? (
        <UninstallDialog namespace={namespace} name={packageName} onClose={close} />
      ) : (
        <ActionDialog
          title={title}
          verb={verbs[choice]}
          request={{ action: choice, namespace, packageName }}
          onClose={close}
        />
      ),
    );
  const choices: Choice[] = [
    'resume',
    ...(canUndo(unfinished, snapshot) ? ['undo' as const] : []),
    'discard',
  ];
  const links = choices.map((choice) => (
    <AlertActionLink key={choice} onClick={() => choose(choice)}>
      {verbs[choice]}
    </AlertActionLink>
  ));
  return (
    <PageSection hasBodyWrapper={false}>
      <Alert variant="warning" isInline component="h2" title={title} actionLinks={links}>
        {sentences(
          isHeld(unfinished, snapshot.now) && describeHolder(unfinished),
          harmOf(unfinished, snapshot),
        )}
      </Alert>
    </PageSection>
  );
}
