import { Button, Modal, ModalBody, ModalFooter, ModalHeader } from '@patternfly/react-core';
import { useId, type ReactNode } from 'react';
import type { Plan, Proposal, Step } from '../../actions/plan.ts';
import { t } from '../../text/translate.ts';
import { Loading, Notice } from '../components/PageStates.tsx';
import { useConcerns } from './Concerns.tsx';
import { Steps } from './Steps.tsx';
import { useAction } from './useAction.ts';

interface Props {
  title: string;
  verb: string;
  danger?: boolean;
  /** Undefined while it is being worked out. */
  proposal: Proposal | undefined;
  error?: Error | null;
  /** False while something that the children ask for is missing. */
  confirmed?: boolean;
  cleanUp?: (step: Step | undefined) => Promise<Plan>;
  onClose: (done: boolean) => void;
  children?: ReactNode;
}

/** Preview, confirmation and progress of one plan. */
export function ActionDialog({
  title,
  verb,
  danger,
  proposal,
  error,
  confirmed = true,
  cleanUp,
  onClose,
  children,
}: Props) {
  const titleId = useId();
  const { state, start } = useAction();
  const { cleared, alerts } = useConcerns(proposal?.concerns ?? []);
  const running = state?.phase === 'running';
  const close = () => onClose(state?.phase === 'done');
  const onEnd = (phase: string) => phase !== 'failed' && onClose(phase === 'done');
  return (
    <Modal isOpen variant="medium" aria-labelledby={titleId} onClose={running ? undefined : close}>
      <ModalHeader title={title} labelId={titleId} titleIconVariant={danger ? 'warning' : undefined} />
      <ModalBody className="oh-stack" tabIndex={0} role="region" aria-label={t('What will happen')}>
        {state ? (
          <Steps plan={state.plan} state={state} />
        ) : proposal ? (
          <>
            {alerts}
            {children}
            <Steps plan={proposal.plan} />
          </>
        ) : error ? (
          <Notice title={t('The checks could not be finished')} status="danger">
            {error.message}
          </Notice>
        ) : (
          <Loading />
        )}
      </ModalBody>
      <ModalFooter>
        {!state && (
          <Button
            variant={danger ? 'danger' : 'primary'}
            isDisabled={!proposal || !cleared || !confirmed}
            onClick={() => proposal && start(proposal.plan, { cleanUp, onEnd })}
          >
            {verb}
          </Button>
        )}
        <Button variant="link" onClick={running ? state.cancel : close}>
          {state && !running ? t('Close') : t('Cancel')}
        </Button>
      </ModalFooter>
    </Modal>
  );
}
