import { Button, Form, FormGroup, PageSection, TextInput } from '@patternfly/react-core';
import { useState, type FormEvent } from 'react';
import { useNavigate, useSearchParams } from 'react-router';
import { extensionOf } from '../../actions/extension/install.ts';
import type { RequestOf } from '../../engine/request.ts';
import { channelOf, type Package } from '../../model/package.ts';
import { suggestedNamespace } from '../../olm/bundle/wishes.ts';
import { t } from '../../text/translate.ts';
import { useConcerns } from '../actions/Concerns.tsx';
import { ChangedAlert, Steps } from '../actions/Steps.tsx';
import { useAction } from '../actions/useAction.ts';
import { useProposal } from '../actions/useProposal.ts';
import { Loading } from '../components/PageStates.tsx';
import { NamespaceInput } from '../components/inputs/NamespaceInput.tsx';
import { PlanCard } from '../install/PlanCard.tsx';
import { ChannelSelect } from '../package/ChannelSelect.tsx';
import { usePaths } from '../paths.ts';
import { RangeField } from './RangeField.tsx';

type Choices = Omit<RequestOf<'install-extension'>, 'action' | 'packageName' | 'catalog'>;

export function InstallExtension({ offer }: { offer: Package }) {
  const paths = usePaths();
  const navigate = useNavigate();
  const [params] = useSearchParams();
  const first = channelOf(offer, params.get('channel'));
  const [choices, setChoices] = useState<Choices>({
    channel: first?.name,
    namespace: suggestedNamespace(first?.bundle ?? {}) ?? offer.name.replaceAll('.', '-'),
  });
  const change = (changes: Partial<Choices>) => setChoices({ ...choices, ...changes });
  const { proposal, error, isCurrent } = useProposal({
    ...{ action: 'install-extension', packageName: offer.name, catalog: offer.catalog },
    ...{ ...choices, version: choices.version?.trim() },
  });
  const { proposal: data, hasChanged, state, start, reset } = useAction(proposal);
  const { cleared, alerts } = useConcerns(data?.concerns ?? []);
  const spec = data && extensionOf(data.steps)?.spec;
  const canInstall = isCurrent && cleared;

  function submit(event: FormEvent) {
    event.preventDefault();
    // The extension's own page follows it until it is ready.
    if (canInstall)
      start({
        skipReadiness: true,
        onEnd: (ending) =>
          ending.state === 'done' && void navigate(paths.operator({ olm: 'v1', name: offer.name })),
      });
  }

  const namespaceField = (field: 'namespace' | 'watchNamespace', label: string) => (
    <FormGroup label={label} fieldId={field}>
      <NamespaceInput
        id={field}
        label={label}
        value={choices[field] ?? choices.namespace}
        onChange={(name) => change({ [field]: name })}
      />
    </FormGroup>
  );
  return (
    <PageSection hasBodyWrapper={false}>
      {state ? (
        <Steps steps={state.steps} state={state}>
          <div>
            <Button variant="secondary" isDisabled={!state.ending} onClick={reset}>
              {t('Back to the form')}
            </Button>
          </div>
        </Steps>
      ) : (
        <Form className="oh-split oh-split--even" onSubmit={submit}>
          <div className="oh-fields">
            {namespaceField('namespace', t('Namespace'))}
            {spec?.config && namespaceField('watchNamespace', t('Watched namespace'))}
            {spec?.serviceAccount && (
              <FormGroup label={t('ServiceAccount')} fieldId="account">
                <TextInput
                  id="account"
                  value={choices.serviceAccount ?? ''}
                  onChange={(_event, text) => change({ serviceAccount: text.trim() })}
                />
              </FormGroup>
            )}
            <FormGroup label={t('Channel')} fieldId="channel">
              <ChannelSelect
                offer={offer}
                value={choices.channel ?? ''}
                onChange={(channel) => change({ channel })}
              />
            </FormGroup>
            <RangeField value={choices.version ?? ''} onChange={(version) => change({ version })} />
          </div>
          <div className="oh-stack">
            <PlanCard steps={error ? undefined : data?.steps}>
              {error ? <p role="alert">{error.message}</p> : !data && <Loading />}
            </PlanCard>
            {hasChanged && <ChangedAlert />}
            {alerts}
            <div>
              <Button type="submit" isDisabled={!canInstall}>
                {t('Install')}
              </Button>
            </div>
          </div>
        </Form>
      )}
    </PageSection>
  );
}
