import { Button, Form, FormGroup, Label, Radio } from '@patternfly/react-core';
import { useQuery } from '@tanstack/react-query';
import { Fragment, useState } from 'react';
import { planCancel } from '../../actions/cancel.ts';
import { changeIntent, noPathWarning, proposeChange, type Change } from '../../actions/change.ts';
import { findOffered } from '../../actions/findOffered.ts';
import type { Proposal } from '../../actions/plan.ts';
import { liveLookup } from '../../kube/lookup.ts';
import { mergePatchBetween } from '../../kube/merge.ts';
import { nameOf } from '../../kube/objects.ts';
import type { Snapshot } from '../../kube/snapshot.ts';
import { chosenApproval } from '../../olm/gate.ts';
import { Subscriptions } from '../../olm/kinds.ts';
import type { Operator } from '../../olm/operators.ts';
import { rowsOf, type ConfigRows, type Row } from '../../olm/subscriptionConfig.ts';
import type { Subscription } from '../../olm/types.ts';
import { upgradePath, type UpgradePath } from '../../olm/upgradePath.ts';
import { t } from '../../text/translate.ts';
import { ActionDialog } from '../actions/ActionDialog.tsx';
import { Hint } from '../components/Hint.tsx';
import { useHost } from '../host.ts';
import { ChannelSelect } from '../package/ChannelSelect.tsx';
import { configOf, formProblems } from './config.ts';
import { RowsField } from './RowsField.tsx';

interface Props {
  operator: Operator & { subscription: Subscription };
  snapshot: Snapshot;
}

export function Settings(props: Props) {
  const { client } = useHost();
  const { subscription } = props.operator;
  const [pending, setPending] = useState<{ proposal: Proposal; before: Subscription }>();
  const isGated = pending?.proposal.plan.steps.some(({ name }) => name === 'intent');
  return (
    <>
      {/* Someone else's change resets the form, so that saving cannot undo it. */}
      <SettingsForm
        key={subscription.metadata.generation}
        {...props}
        onSave={(proposal) => setPending({ proposal, before: subscription })}
      />
      {pending && (
        <ActionDialog
          title={t('Change {{name}}?', { name: nameOf(subscription) })}
          verb={t('Change')}
          proposal={pending.proposal}
          cleanUp={isGated ? () => planCancel(client, changeIntent(pending.before)) : undefined}
          onClose={() => setPending(undefined)}
        />
      )}
    </>
  );
}

function SettingsForm({ operator, snapshot, onSave }: Props & { onSave: (proposal: Proposal) => void }) {
  const { client } = useHost();
  const { subscription, namespace, csv } = operator;
  const { data: manifest, isPending } = useQuery({
    queryKey: ['offered', subscription.metadata.uid],
    queryFn: async () => (await findOffered(client, subscription)) ?? null,
  });
  const { data: kubernetesVersion } = useQuery({
    queryKey: ['kubernetesVersion'],
    queryFn: async () => (await liveLookup(client).kubernetesVersion()) ?? '',
  });
  const saved = {
    channel: subscription.spec.channel || manifest?.status.defaultChannel,
    approval: chosenApproval(subscription),
    config: subscription.spec.config,
  };
  const [chosenChannel, setChannel] = useState<string>();
  const [approval, setApproval] = useState(saved.approval);
  const [config, setConfig] = useState(() => rowsOf(saved.config));

  const channelName = chosenChannel ?? saved.channel ?? '';
  const channel = manifest?.status.channels.find(({ name }) => name === channelName);
  const version = csv?.spec.version ?? '';
  const path = channel && csv && upgradePath(channel, nameOf(csv), version);
  const problems = formProblems(saved.config, config, kubernetesVersion);
  const patch = mergePatchBetween(saved.config, configOf(saved.config, config));
  const change: Change = {
    ...(chosenChannel && chosenChannel !== saved.channel && { channel: chosenChannel }),
    ...(approval !== saved.approval && { installPlanApproval: approval }),
    ...(Object.keys(patch).length > 0 && { config: patch }),
  };
  const neighbours = snapshot.list(Subscriptions, namespace).filter((other) => other !== subscription);
  const propsOf = (part: keyof ConfigRows) => ({
    rows: config[part],
    problems: problems.filter((problem) => problem.part === part),
    onChange: (rows: Row[]) => setConfig({ ...config, [part]: rows }),
  });

  return (
    <Form isWidthLimited onSubmit={(event) => event.preventDefault()}>
      <FormGroup label={t('Channel')} fieldId="channel" isStack>
        {manifest && <ChannelSelect manifest={manifest} value={channelName} onChange={setChannel} />}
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
        <Button
          isDisabled={problems.length > 0 || Object.keys(change).length === 0}
          onClick={() => onSave(proposeChange({ operator, neighbours, path }, change))}
        >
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
