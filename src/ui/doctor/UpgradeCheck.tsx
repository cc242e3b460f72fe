import { FormGroup, TextInput } from '@patternfly/react-core';
import { upgradeTarget, type UpgradeTarget } from '../../olm/openshift/compatibility.ts';
import { t } from '../../text/translate.ts';
import { Hint } from '../components/Hint.tsx';
import { Loading, Notice } from '../components/PageStates.tsx';
import { useUrlParams } from '../components/useUrlParams.ts';
import { Findings } from './Findings.tsx';
import { useDiagnosis } from './useDiagnosis.ts';

interface Props {
  namespace?: string;
  repairable: boolean;
}

export function UpgradeCheck(props: Props) {
  const [params, setParams] = useUrlParams();
  const text = params.get('to') ?? '';
  const target = upgradeTarget(text);
  return (
    <div className="oh-stack">
      <FormGroup
        label={t('Target version of OpenShift or Kubernetes')}
        fieldId="target"
        className="oh-narrow"
      >
        <TextInput
          id="target"
          value={text}
          placeholder="4.22, 1.35"
          onChange={(_event, to) => setParams({ to })}
        />
        <Hint>
          {t(
            'This goes by what bundles declare: olm.maxOpenShiftVersion and, with classic OLM, the APIs that they ship or require. It cannot see which APIs their code calls.',
          )}
        </Hint>
      </FormGroup>
      {target && <Blockers {...props} upgradeTo={target} />}
    </div>
  );
}

function Blockers({ namespace, repairable, upgradeTo }: Props & { upgradeTo: UpgradeTarget }) {
  const live = useDiagnosis({ namespace, upgradeTo, beyondOperators: true });
  const blockers = live?.findings.filter(
    ({ code, severity }) => code === 'blocks-cluster-upgrade' && severity === 'error',
  );
  if (blockers?.length) return <Findings findings={blockers} repairable={repairable} />;
  if (!live || live.checking) return <Loading />;
  return (
    <Notice
      title={t('No operator declares anything against OpenShift {{openShift}} (Kubernetes {{kubernetes}})', {
        ...upgradeTo,
      })}
    />
  );
}
