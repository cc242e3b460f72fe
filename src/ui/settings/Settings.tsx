import { Button, Form, FormGroup, Label, Radio } from '@patternfly/react-core';
import { useQuery } from '@tanstack/react-query';
import { Fragment } from 'react';
import { noPathWarning, settingsOf, withoutEmptied } from '../../actions/change/settings.ts';
import { findOffered } from '../../catalog/packageServer.ts';
import { liveLookup } from '../../kube/lookup.ts';
import { isSameJson } from '../../kube/merge/sameJson.ts';
import { nameOf } from '../../kube/objects.ts';
import { findChannel } from '../../model/package.ts';
import type { Operator } from '../../olm/classic/operators.ts';
import { rowsOf, type ConfigRows, type Row } from '../../olm/classic/subscriptionConfig.ts';
import { upgradePath, type UpgradePath } from '../../olm/classic/upgradePath.ts';
import type { Approval, Subscription } from '../../olm/types.ts';
import { t } from '../../text/translate.ts';
import { ActionDialog } from '../actions/ActionDialog.tsx';
import { useDraft } from '../actions/useDraft.ts';
import { useDialog } from '../components/DialogLayer.tsx';
import { Hint } from '../components/Hint.tsx';
import { useHost } from '../host.ts';
import { ChannelSelect } from '../package/ChannelSelect.tsx';
import { RowsField } from './RowsField.tsx';
import { configOf, formProblems } from './config.ts';

interface Props {
  operator: Operator & { subscription: Subscription };
}

export function Settings({ operator }: Props) {
  const showDialog = useDialog();
  const { client } = useHost();
  const { subscription, namespace, csv } = operator;
  const { data: offer, isPending } = useQuery({
    queryKey: ['offered', subscription.metadata.uid],
    queryFn: async () => (await findOffered(client, subscription)) ?? null,
  });
  const { data: kubernetesVersion } = useQuery({
    queryKey: ['kubernetesVersion'],
    queryFn: async () => (await liveLookup(client).kubernetesVersion()) ?? '',
  });
  const live = settingsOf(subscription);
  const { base, draft, edit, forget } = useDraft({ settings: live, rows: rowsOf(live.config) });
  const {
    rows: config,
    settings: { installPlanApproval: approval },
  } = draft;
  const set = (changes: Partial<typeof live>) =>
    edit({ ...draft, settings: { ...draft.settings, ...changes } });
  const setApproval = (installPlanApproval: Approval) => set({ installPlanApproval });
  const firstChannel = base.settings.channel || offer?.defaultChannel;
  const setChannel = (chosen: string) =>
    set({ channel: chosen === firstChannel ? base.settings.channel : chosen });

  const channelName = (draft.settings.channel || offer?.defaultChannel) ?? '';
  const channel = findChannel(offer, channelName);
  const version = csv?.spec.version ?? '';
  const path = channel && csv && upgradePath(channel, nameOf(csv), version);
  const problems = formProblems(base.settings.config, config, kubernetesVersion);
  const wanted = {
    ...draft.settings,
    config: withoutEmptied(configOf(base.settings.config, config), base.settings.config),
  };
  const save = () =>
    showDialog((close) => (
      <ActionDialog
        title={t('Change {{name}}?', { name: nameOf(subscription) })}
        verb={t('Change')}
        request={{ action: 'change', namespace, name: nameOf(subscription), base: base.settings, wanted }}
        onClose={(done) => {
          if (done) forget();
          close();
        }}
      />
    ));
  const propsOf = (part: keyof ConfigRows) => ({
    rows: config[part],
    problems: problems.filter((problem) => problem.part === part),
    onChange: (rows: Row[]) => edit({ ...draft, rows: { ...config, [part]: rows } }),
  });

  return (
    <Form isWidthLimited onSubmit={(event) => event.preventDefault()}>
      <FormGroup label={t('Channel')} fieldId="channel" isStack>
        {offer && <ChannelSelect offer={offer} value={channelName} onChange={setChannel} />}
        {!channel && !isPending && (
          <Hint warning>
            {t('Its catalog does not offer channel {{channel}} of this package.', { channel: channelName })}
          </Hint>
        )}
        {path && <PathView path={path} version={version} />}
      </FormGroup>
      <FormGroup label={t('Approval')} fieldId="approval" role="radiogroup" isInline>
        <Radio
          id="automatic"
          name="approval"
          label={t('Automatic')}
          isChecked={approval === 'Automatic'}
          onChange={() => setApproval('Automatic')}
        />
        <Radio
          id="manual"
          name="approval"
          label={t('Manual')}
          isChecked={approval === 'Manual'}
          onChange={() => setApproval('Manual')}
        />
      </FormGroup>
      <RowsField
        {...propsOf('env')}
        label={t('Environment')}
        addLabel={t('Add a variable')}
        columns={{ name: t('Name'), value: t('Value') }}
      />
      <RowsField
        {...propsOf('resources')}
        label={t('Resources')}
        addLabel={t('Add a resource')}
        columns={{ name: t('cpu or memory'), requests: t('Request'), limits: t('Limit') }}
      />
      <RowsField
        {...propsOf('nodeSelector')}
        label={t('Node selector')}
        addLabel={t('Add a node label')}
        columns={{ key: t('Key'), value: t('Value') }}
      />
      <RowsField
        {...propsOf('tolerations')}
        label={t('Tolerations')}
        addLabel={t('Add a toleration')}
        columns={{ key: t('Key'), operator: t('Equal or Exists'), value: t('Value'), effect: t('Effect') }}
      />
      <div>
        <Button isDisabled={problems.length > 0 || isSameJson(wanted, base.settings)} onClick={save}>
          {t('Save')}
        </Button>
        {problems.length > 0 && <Hint warning>{t('Correct the marked fields to save.')}</Hint>}
      </div>
    </Form>
  );
}

function PathView({ path, version }: { path: UpgradePath; version: string }) {
  const isDoubtful = path.kind === 'none' || path.kind === 'unknown';
  return (
    <>
      <div className="oh-path" role="group" aria-label={t('Upgrade path')}>
        <Label color="blue">{t('{{version}} (installed)', { version })}</Label>
        {path.ahead.map((entry, index) => (
          <Fragment key={entry.name}>
            {isDoubtful && index === 0 ? ' ? ' : ' → '}
            <Label>{entry.version ?? entry.name}</Label>
          </Fragment>
        ))}
      </div>
      {isDoubtful && <Hint warning>{noPathWarning(path)}</Hint>}
    </>
  );
}
