import { Alert, Button, List, ListItem } from '@patternfly/react-core';
import type { ReactNode } from 'react';
import type { Step } from '../../engine/plan.ts';
import { t } from '../../text/translate.ts';
import { StateIcon } from '../components/StateLabel.tsx';
import { ReviewDetails } from '../plans/ReviewDetails.tsx';
import { useConcerns } from './Concerns.tsx';
import { Going } from './Going.tsx';
import type { ActionState, Asking, Ended } from './useAction.ts';

/** A plan's steps, and how far a run of it has come. */
export function Steps({
  steps,
  state,
  children,
}: {
  steps: Step[];
  state?: ActionState;
  children?: ReactNode;
}) {
  const { ending, step, asking, notices = [] } = state ?? {};
  const reached = ending?.state === 'done' ? Infinity : step ? steps.indexOf(step) : -1;
  const current = ending ? 'failed' : asking ? 'approval' : 'progressing';
  return (
    <>
      <List component="ol" aria-label={t('Steps')}>
        {steps.map(({ title }, index) => (
          <ListItem key={index}>
            {title} {index <= reached && <StateIcon state={index < reached ? 'ready' : current} />}
            {index === reached && <div className="oh-subtle oh-wrap">{state?.waitingFor}</div>}
          </ListItem>
        ))}
      </List>
      {notices.map((notice) => (
        <Alert key={notice} variant="warning" isInline component="h2" title={notice} />
      ))}
      {ending && ending.state !== 'done' && <Stopped ending={ending} />}
      {children}
      {asking && <Asked {...asking} />}
    </>
  );
}

export function Stopped({ ending }: { ending: Exclude<Ended, { state: 'done' }> }) {
  const failed = ending.state === 'failed';
  const variant = failed ? 'danger' : ending.unfinished.length > 0 ? 'warning' : 'info';
  return (
    <Alert
      variant={variant}
      role="alert"
      isInline
      component="h2"
      title={failed ? t('It stopped') : t('Cancelled')}
    >
      {failed && <p className="oh-wrap">{ending.error}</p>}
      <p className="oh-wrap">{ending.left}</p>
    </Alert>
  );
}

export const ChangedAlert = () => (
  <Alert variant="warning" role="alert" isInline component="h2" title={t('The cluster has changed')}>
    {t('What would happen is no longer what you saw. Read it again before you go on.')}
  </Alert>
);

function Asked({ concerns, review, rest, answer }: Asking) {
  const { cleared, alerts } = useConcerns(concerns);
  return (
    <section className="oh-stack" aria-label={t('Plan review')}>
      {rest && <ChangedAlert />}
      {alerts}
      {rest && <Steps steps={rest.steps} />}
      {rest && <Going proposal={rest} />}
      <div>
        <Button isDisabled={!cleared} onClick={() => answer(true)}>
          {review ? t('Approve') : t('Go on')}
        </Button>
      </div>
      {review && <ReviewDetails review={review} />}
    </section>
  );
}
