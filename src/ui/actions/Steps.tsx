import { Alert, Button, List, ListItem } from '@patternfly/react-core';
import type { ReactNode } from 'react';
import type { Plan } from '../../actions/plan.ts';
import { t } from '../../text/translate.ts';
import { StateIcon } from '../components/StateLabel.tsx';
import { ReviewDetails } from '../plans/ReviewDetails.tsx';
import { useConcerns } from './Concerns.tsx';
import type { ActionState } from './useAction.ts';

/** A plan's steps, and how far a run of it has come. */
export function Steps({ plan, state, children }: { plan: Plan; state?: ActionState; children?: ReactNode }) {
  const reached = state?.phase === 'done' ? Infinity : state?.step ? plan.steps.indexOf(state.step) : -1;
  const current = state?.phase !== 'running' ? 'failed' : state.question ? 'approval' : 'progressing';
  return (
    <>
      <List component="ol" aria-label={t('Steps')}>
        {plan.steps.map(({ title }, index) => (
          <ListItem key={index}>
            {title} {index <= reached && <StateIcon state={index < reached ? 'ready' : current} />}
            {index === reached && <div className="oh-subtle oh-wrap">{state?.waitingFor}</div>}
          </ListItem>
        ))}
      </List>
      {children}
      {state?.question && <Question {...state.question} />}
      {state?.error && (
        <Alert variant="danger" role="alert" isInline component="h2" title={t('It stopped')}>
          <p className="oh-wrap">{state.error}</p>
        </Alert>
      )}
    </>
  );
}

function Question({ review, answer }: NonNullable<ActionState['question']>) {
  const { cleared, alerts } = useConcerns(review.concerns);
  return (
    <section className="oh-stack" aria-label={t('Plan review')}>
      {alerts}
      <div>
        <Button isDisabled={!cleared} onClick={() => answer(true)}>
          {t('Approve')}
        </Button>
      </div>
      <ReviewDetails review={review} />
    </section>
  );
}
