import { Button, PageSection } from '@patternfly/react-core';
import type { InstallRequest } from '../../actions/install/request.ts';
import { t } from '../../text/translate.ts';
import { Steps } from '../actions/Steps.tsx';
import type { ActionState } from '../actions/useAction.ts';
import { Findings } from '../doctor/Findings.tsx';
import { findDiagnosed, useDiagnosis } from '../doctor/useDiagnosis.ts';
import { Progress } from '../operator/Progress.tsx';

interface Props {
  request: InstallRequest;
  state: ActionState;
  onBack: () => void;
}

/** Our steps, beside what OLM makes of them. */
export function InstallRun({ request: { namespace, subscription }, state, onBack }: Props) {
  const live = useDiagnosis({ namespace, beyondOperators: false });
  const operator = live && findDiagnosed(live, namespace, subscription);
  const running = !state.ending;
  return (
    <PageSection hasBodyWrapper={false} className="oh-columns">
      <div className="oh-stack">
        <Steps steps={state.steps} state={state}>
          <div>
            <Button variant="secondary" onClick={running ? state.cancel : onBack}>
              {running ? t('Cancel the install') : t('Back to the form')}
            </Button>
          </div>
        </Steps>
        <Findings
          findings={operator?.findings.filter(({ severity }) => severity === 'error') ?? []}
          repairable={!running}
        />
      </div>
      {operator && <Progress operator={operator} snapshot={live.snapshot} />}
    </PageSection>
  );
}
