import { Alert, Button } from '@patternfly/react-core';
import { Link } from 'react-router';
import type { Blocker } from '../../actions/install/blockers.ts';
import { endStateOf } from '../../actions/install/plan.ts';
import type { Step } from '../../engine/plan.ts';
import { toYamlStream } from '../../kube/yaml.ts';
import { apisOf } from '../../olm/classic/csv.ts';
import { t } from '../../text/translate.ts';
import { download } from '../actions/download.ts';
import { usePaths } from '../paths.ts';
import { PlanCard } from './PlanCard.tsx';
import type { InstallReview } from './useInstallReview.ts';

interface Props {
  review: InstallReview;
  steps: Step[];
  blockers: Pick<Blocker, 'message' | 'operator'>[];
}

export function InstallPreview({ review, steps, blockers }: Props) {
  const paths = usePaths();
  const { request, checkError, seesEverywhere } = review;
  const kinds = (relation: 'owned' | 'required') =>
    [...new Set(apisOf(request.channel.bundle, relation).map(({ kind }) => kind))].join(', ');
  return (
    <>
      <PlanCard steps={steps}>
        {kinds('owned') && (
          <p>{t('OLM then adds these APIs to the whole cluster: {{kinds}}.', { kinds: kinds('owned') })}</p>
        )}
        {kinds('required') && (
          <p>
            {t('It also installs operators that provide {{kinds}}, if there are none.', {
              kinds: kinds('required'),
            })}
          </p>
        )}
        {!seesEverywhere && (
          <p className="oh-subtle">
            {t('Not checked: whether an operator in a namespace that you cannot see provides the same APIs.')}
          </p>
        )}
        <div>
          <Button
            variant="link"
            isInline
            onClick={() =>
              download(
                `${request.subscription}.yaml`,
                toYamlStream(endStateOf(request, review.live.snapshot)),
              )
            }
          >
            {t('Download the end state, for GitOps')}
          </Button>
        </div>
      </PlanCard>
      {blockers.length > 0 && (
        <Alert
          variant="danger"
          role="alert"
          isInline
          component="h2"
          title={t('This cannot be installed yet')}
        >
          <div className="oh-stack">
            {blockers.map(({ message, operator }) => (
              <p key={message}>
                {message} {operator && <Link to={paths.operator(operator)}>{t('View it')}</Link>}
              </p>
            ))}
          </div>
        </Alert>
      )}
      {checkError && (
        <Alert
          variant="warning"
          role="alert"
          isInline
          component="h2"
          title={t('The checks could not be finished')}
        >
          {checkError}
        </Alert>
      )}
    </>
  );
}
