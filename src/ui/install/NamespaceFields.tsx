import { FormGroup, Label, LabelGroup } from '@patternfly/react-core';
import { useState } from 'react';
import { namespaceExists } from '../../actions/install/request.ts';
import { nameOf } from '../../kube/objects.ts';
import { suggestedNamespace } from '../../olm/bundle/wishes.ts';
import { describeTargets, targetsOf } from '../../olm/classic/operatorGroups.ts';
import { OperatorGroups } from '../../olm/kinds.ts';
import { t } from '../../text/translate.ts';
import { Hint } from '../components/Hint.tsx';
import { NamespaceInput } from '../components/inputs/NamespaceInput.tsx';
import type { FieldProps } from './fieldProps.ts';

export function NamespaceField({ request: { namespace, channel }, snapshot, onChange }: FieldProps) {
  const [group] = snapshot.list(OperatorGroups, namespace);
  const suggested = suggestedNamespace(channel.bundle);
  const hints = [
    suggested && t('The operator suggests {{suggested}}.', { suggested }),
    namespace && namespaceExists(snapshot, namespace) === false && t('This namespace is new.'),
    group &&
      t('Its OperatorGroup, {{name}}, watches {{targets}}.', {
        name: nameOf(group),
        targets: describeTargets(targetsOf(group)),
      }),
  ];
  return (
    <FormGroup label={t('Namespace')} fieldId="namespace">
      <NamespaceInput
        id="namespace"
        label={t('Namespace')}
        value={namespace}
        onChange={(name) => onChange({ namespace: name })}
      />
      <Hint>{hints.filter(Boolean).join(' ') || t('Choose a namespace, or type a new name.')}</Hint>
    </FormGroup>
  );
}

export function WatchedField({ request: { mode, targets }, onChange }: FieldProps) {
  const [draft, setDraft] = useState('');
  if (mode === 'SingleNamespace') {
    return (
      <FormGroup label={t('Watched namespace')} fieldId="watched">
        <NamespaceInput
          id="watched"
          label={t('Watched namespace')}
          value={targets[0] ?? ''}
          onChange={(name) => onChange({ mode, watched: name ? [name] : [] })}
        />
      </FormGroup>
    );
  }
  if (mode !== 'MultiNamespace') return null;

  function add(names: string) {
    setDraft('');
    if (names) onChange({ mode, watched: [...targets, ...names.split(/[\s,]+/).filter(Boolean)] });
  }

  return (
    <FormGroup label={t('Watched namespaces')} fieldId="watched" isStack>
      <NamespaceInput
        id="watched"
        label={t('Watched namespaces')}
        value={draft}
        onChange={setDraft}
        onCommit={add}
      />
      <Hint>{t('Choose each, or type it and press Enter.')}</Hint>
      <LabelGroup numLabels={Infinity} aria-label={t('Chosen namespaces')}>
        {targets.map((name) => (
          <Label
            key={name}
            closeBtnAriaLabel={t('Remove {{name}}', { name })}
            onClose={() => onChange({ mode, watched: targets.filter((other) => other !== name) })}
          >
            {name}
          </Label>
        ))}
      </LabelGroup>
    </FormGroup>
  );
}
