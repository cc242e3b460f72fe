import { FormGroup, FormSelect, FormSelectOption, Radio } from '@patternfly/react-core';
import { isHead } from '../../actions/install/request.ts';
import { nameOf } from '../../kube/objects.ts';
import type { InstallMode } from '../../model/bundle.ts';
import { INSTALL_MODES, modeLabel, supportedModes } from '../../olm/bundle/installModes.ts';
import { chosenApproval } from '../../olm/gate.ts';
import { Subscriptions } from '../../olm/kinds.ts';
import { listOf, t } from '../../text/translate.ts';
import { Hint } from '../components/Hint.tsx';
import { ChannelSelect } from '../package/ChannelSelect.tsx';
import { ExtrasFields } from './ExtrasFields.tsx';
import { NamespaceField, WatchedField } from './NamespaceFields.tsx';
import type { FieldProps } from './fieldProps.ts';

const MODE_MEANINGS: Record<InstallMode, () => string> = {
  AllNamespaces: () => t('It manages its resources in every namespace.'),
  OwnNamespace: () => t('It manages only the namespace that it runs in.'),
  SingleNamespace: () => t('It runs in one namespace and manages another.'),
  MultiNamespace: () => t('It manages a fixed set of namespaces.'),
};

export function InstallFields(props: FieldProps) {
  const { request, onChange } = props;
  return (
    <>
      <ModeField {...props} />
      <NamespaceField {...props} />
      <WatchedField {...props} />
      <FormGroup label={t('Channel')} fieldId="channel">
        <ChannelSelect
          offer={request.offer}
          value={request.channel.name}
          onChange={(channel) => onChange({ channel, csv: undefined })}
        />
      </FormGroup>
      <VersionField {...props} />
      <ApprovalField {...props} />
      <ExtrasFields {...props} />
    </>
  );
}

function ModeField({ request: { channel, mode: chosen }, onChange }: FieldProps) {
  const supported = supportedModes(channel.bundle);
  return (
    <FormGroup label={t('Install mode')} fieldId="mode" role="radiogroup" isStack>
      {INSTALL_MODES.map((mode) => (
        <Radio
          key={mode}
          id={`mode-${mode}`}
          name="mode"
          label={modeLabel(mode)}
          isChecked={mode === chosen}
          isDisabled={!supported.includes(mode)}
          description={
            supported.includes(mode)
              ? MODE_MEANINGS[mode]()
              : t('{{csv}} does not support {{mode}}.', { csv: channel.head, mode })
          }
          onChange={() => onChange({ mode, watched: undefined })}
        />
      ))}
    </FormGroup>
  );
}

function VersionField({ request, onChange }: FieldProps) {
  const { channel, entry } = request;
  return (
    <FormGroup label={t('Version')} fieldId="version">
      <FormSelect
        id="version"
        value={entry.name}
        onChange={(_event, csv) => onChange({ csv, approval: undefined })}
      >
        {channel.entries.map(({ name, version = name }) => (
          <FormSelectOption
            key={name}
            value={name}
            label={name === channel.head ? t('{{version}} (latest)', { version }) : version}
          />
        ))}
      </FormSelect>
      {!isHead(request) && (
        <Hint>
          {t('OLM describes only the latest version, so modes and APIs are checked against that one.')}
        </Hint>
      )}
    </FormGroup>
  );
}

function ApprovalField({ request, snapshot, onChange }: FieldProps) {
  const { approval, namespace } = request;
  const meanings = {
    Automatic: [t('Automatic'), t('OLM upgrades it whenever the channel has a newer version.')],
    Manual: [t('Manual'), t('You approve the install and each upgrade.')],
  };
  const others = snapshot
    .list(Subscriptions, namespace)
    .filter((other) => chosenApproval(other) !== approval);
  const values = { namespace, others: listOf(others.map(nameOf)) };
  return (
    <FormGroup label={t('Approval')} fieldId="approval" role="radiogroup" isStack>
      {(['Automatic', 'Manual'] as const).map((option) => (
        <Radio
          key={option}
          id={`approval-${option}`}
          name="approval"
          label={meanings[option][0]}
          description={meanings[option][1]}
          isChecked={option === approval}
          onChange={() => onChange({ approval: option })}
        />
      ))}
      {approval === 'Automatic' && !isHead(request) && (
        <Hint warning>{t('OLM will upgrade it to the latest version at once.')}</Hint>
      )}
      {others.length > 0 && (
        <Hint warning>
          {approval === 'Manual'
            ? t(
                'OLM approves for a whole namespace, so upgrades of {{others}} will wait for approval too.',
                values,
              )
            : t(
                'Every plan in {{namespace}} waits for approval all the same, because of Manual approval on {{others}}.',
                values,
              )}
        </Hint>
      )}
    </FormGroup>
  );
}
