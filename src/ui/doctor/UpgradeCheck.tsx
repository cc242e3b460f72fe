import { FormGroup, TextInput } from '@patternfly/react-core';
import { useQuery } from '@tanstack/react-query';
import { useId } from 'react';
import type { Finding } from '../../doctor/finding.ts';
import { upgradeTarget, type UpgradeTarget } from '../../olm/compatibility.ts';
import { t } from '../../text/translate.ts';
import { Hint } from '../components/Hint.tsx';
import { Loading, Notice } from '../components/PageStates.tsx';
import { useUrlParams } from '../components/useUrlParams.ts';
import { Findings } from './Findings.tsx';

interface Props {
  blockersOf: (target: UpgradeTarget) => Promise<Finding[]>;
  repairable: boolean;
}

export function UpgradeCheck({ blockersOf, repairable }: Props) {
  const [params, setParams] = useUrlParams();
  const text = params.get('to') ?? '';
  const target = upgradeTarget(text);
  const { data, error } = useQuery({
    queryKey: ['upgrade blockers', useId(), target],
    queryFn: () => (target ? blockersOf(target) : []),
    gcTime: 0,
  });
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
            "This goes by what classic OLM's bundles declare: olm.maxOpenShiftVersion, and the APIs that they ship or require. It cannot see which APIs their code calls.",
          )}
        </Hint>
      </FormGroup>
      {!target ? null : error ? (
        <p role="alert">{error.message}</p>
      ) : !data ? (
        <Loading />
      ) : data.length > 0 ? (
        <Findings findings={data} repairable={repairable} />
      ) : (
        <Notice
          title={t(
            'No operator declares anything against OpenShift {{openShift}} (Kubernetes {{kubernetes}})',
            { ...target },
          )}
        />
      )}
    </div>
  );
}
