import { Alert, Checkbox } from '@patternfly/react-core';
import { useId, useState } from 'react';
import type { Concern } from '../../review/concern.ts';
import { t } from '../../text/translate.ts';
import { YamlView } from '../components/YamlView.tsx';

/** Shows what speaks against an action. It is `cleared` once nothing refuses it and each stop is ticked. */
export function useConcerns(concerns: Concern[]) {
  const id = useId();
  // By message, so that a stop that has changed needs ticking again.
  const [ticked, setTicked] = useState<string[]>([]);
  const cleared = concerns.every(
    ({ level, message }) => level === 'note' || (level === 'stop' && ticked.includes(message)),
  );
  const looks = {
    refusal: { variant: 'danger', title: t('This cannot be done') },
    stop: { variant: 'warning', title: t('Stop and check') },
    note: { variant: 'info', title: t('Good to know') },
  } as const;
  const alerts = concerns.map(({ level, message, forGit }, index) => (
    <Alert
      key={index}
      isInline
      component="h2"
      role={level === 'note' ? undefined : 'alert'}
      {...looks[level]}
    >
      <div className="oh-checks">
        <p className="oh-wrap">{message}</p>
        {forGit && <YamlView yaml={forGit} />}
        {level === 'stop' && (
          <Checkbox
            id={`${id}-${index}`}
            label={t('I understand, go ahead')}
            isChecked={ticked.includes(message)}
            onChange={(_event, checked) =>
              setTicked(checked ? [...ticked, message] : ticked.filter((other) => other !== message))
            }
          />
        )}
      </div>
    </Alert>
  ));
  return { cleared, alerts };
}
