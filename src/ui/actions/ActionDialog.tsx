import { Button, Modal, ModalBody, ModalFooter, ModalHeader } from '@patternfly/react-core';
import { useId, useState, type ReactNode } from 'react';
import type { ActionRequest } from '../../engine/request.ts';
import type { Side } from '../../kube/merge/merge.ts';
import { t } from '../../text/translate.ts';
import { Loading, Notice } from '../components/PageStates.tsx';
import { ClashTable } from '../components/tables/ClashTable.tsx';
import { useConcerns } from './Concerns.tsx';
import { Going } from './Going.tsx';
import { ChangedAlert, Steps } from './Steps.tsx';
import { useAction } from './useAction.ts';
import { useProposal } from './useProposal.ts';

interface Props {
  title: string;
  verb: string;
  danger?: boolean;
  request: ActionRequest;
  /** False while something that the children ask for is missing. */
  confirmed?: boolean;
  onClose: (done: boolean) => void;
  children?: ReactNode;
}

/** Preview, confirmation and progress of one request, and then of what the user does about its being cut short. */
export function ActionDialog(props: Props) {
  const [next, setNext] = useState<{ verb: string; request: ActionRequest; count: number }>();
  const onNext = (verb: string, request: ActionRequest) =>
    setNext({ verb, request, count: (next?.count ?? 0) + 1 });
  if (!next) return <Dialog {...props} onNext={onNext} />;
  const onClose = (done: boolean) => props.onClose(done && next.request.action === 'resume');
  return (
    <Dialog
      key={next.count}
      title={props.title}
      verb={next.verb}
      request={next.request}
      {...{ onClose, onNext }}
    />
  );
}

function Dialog({
  title,
  verb,
  danger,
  request,
  confirmed = true,
  onClose,
  onNext,
  children,
}: Props & { onNext: (verb: string, request: ActionRequest) => void }) {
  const titleId = useId();
  const [choices, setChoices] = useState<Record<string, Side>>();
  const proposed = useProposal({ ...request, ...(choices && { choices }) });
  const { proposal, hasChanged, state, start } = useAction(proposed.proposal);
  const { cleared, alerts } = useConcerns(proposal?.concerns ?? []);
  const ending = state?.ending;
  const running = state && !ending;
  const close = () => onClose(ending?.state === 'done');
  const stopped = ending?.state === 'done' ? undefined : ending;
  const [unfinished] = stopped?.unfinished ?? [];
  const undo = stopped?.undo;
  return (
    <Modal isOpen variant="medium" aria-labelledby={titleId} onClose={running ? undefined : close}>
      <ModalHeader title={title} labelId={titleId} titleIconVariant={danger ? 'warning' : undefined} />
      <ModalBody className="oh-stack" tabIndex={0} role="region" aria-label={t('What will happen')}>
        {state ? (
          <Steps steps={state.steps} state={state} />
        ) : proposed.error ? (
          <Notice title={t('The checks could not be finished')} status="danger">
            {proposed.error.message}
          </Notice>
        ) : proposal ? (
          <>
            {hasChanged && <ChangedAlert />}
            {alerts}
            {Boolean(proposal.clashes?.length) && (
              <ClashTable
                clashes={proposal.clashes ?? []}
                choices={choices ?? {}}
                onChoose={(path, side) => setChoices({ ...choices, [path]: side })}
              />
            )}
            {children}
            <Going proposal={proposal} />
            <Steps steps={proposal.steps} />
            {proposal.steps.length === 0 && cleared && <p>{t('There is nothing to change.')}</p>}
          </>
        ) : (
          <Loading />
        )}
      </ModalBody>
      <ModalFooter>
        {!state && (
          <Button
            variant={danger ? 'danger' : 'primary'}
            isDisabled={!proposed.isCurrent || !proposal?.steps.length || !cleared || !confirmed}
            onClick={() =>
              start({ onEnd: (ended, hasNotices) => ended.state === 'done' && !hasNotices && onClose(true) })
            }
          >
            {verb}
          </Button>
        )}
        {unfinished && (
          <Button onClick={() => onNext(t('Resume'), { action: 'resume', ...unfinished })}>
            {t('Resume')}
          </Button>
        )}
        {undo && (
          <Button variant="secondary" onClick={() => onNext(t('Undo'), undo)}>
            {t('Undo')}
          </Button>
        )}
        <Button variant="link" onClick={running ? state.cancel : close}>
          {ending ? t('Close') : t('Cancel')}
        </Button>
      </ModalFooter>
    </Modal>
  );
}
