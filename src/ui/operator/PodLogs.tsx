import { Checkbox, FormSelect, FormSelectOption } from '@patternfly/react-core';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { liveLookup } from '../../kube/lookup.ts';
import { containersOf, nameOf, namespaceOf, type Pod } from '../../kube/objects.ts';
import { t } from '../../text/translate.ts';
import { Loading } from '../components/PageStates.tsx';
import { useHost } from '../host.ts';

const REFRESH_MS = 5000;

export function PodLogs({ pods }: { pods: Pod[] }) {
  const { client } = useHost();
  const [chosen, choose] = useState('');
  const [previous, setPrevious] = useState(false);
  const containers = pods.flatMap((pod) =>
    containersOf(pod.spec).map(({ name }) => ({
      key: `${nameOf(pod)} / ${name}`,
      namespace: namespaceOf(pod),
      pod: nameOf(pod),
      container: name,
    })),
  );
  const shown = containers.find(({ key }) => key === chosen) ?? containers[0];
  const { data, error } = useQuery({
    queryKey: ['log', shown, previous],
    queryFn: () => (shown ? liveLookup(client).log({ ...shown, previous }) : ''),
    refetchInterval: REFRESH_MS,
    gcTime: 0,
  });
  if (!shown) return <p>{t('It has no pod.')}</p>;
  return (
    <div className="oh-stack">
      <div className="oh-toolbar">
        <FormSelect aria-label={t('Container')} value={shown.key} onChange={(_event, key) => choose(key)}>
          {containers.map(({ key }) => (
            <FormSelectOption key={key} value={key} label={key} />
          ))}
        </FormSelect>
        <Checkbox
          id="previous-run"
          label={t('Before its last restart')}
          isChecked={previous}
          onChange={(_event, checked) => setPrevious(checked)}
        />
      </div>
      {error ? (
        <p>{error.message}</p>
      ) : data === undefined ? (
        <Loading />
      ) : (
        <pre className="oh-quote">{data || t('The log is empty.')}</pre>
      )}
    </div>
  );
}
