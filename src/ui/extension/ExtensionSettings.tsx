import { Button, Checkbox, Form, FormGroup } from '@patternfly/react-core';
import { useQuery } from '@tanstack/react-query';
import { dequal } from 'dequal';
import { useState } from 'react';
import { proposeExtensionChange } from '../../actions/extension/change.ts';
import { offerOfExtension } from '../../actions/extension/offerOf.ts';
import { nameOf } from '../../kube/objects.ts';
import type { ClusterExtension } from '../../olm/v1/types.ts';
import { distinct } from '../../text/groupBy.ts';
import { t } from '../../text/translate.ts';
import { ActionDialog } from '../actions/ActionDialog.tsx';
import { useDialog } from '../components/DialogLayer.tsx';
import { Hint } from '../components/Hint.tsx';
import { useHost } from '../host.ts';
import { RangeField } from './RangeField.tsx';

export function ExtensionSettings({ extension }: { extension: ClusterExtension }) {
  const showDialog = useDialog();
  const host = useHost();
  const { data: manifest, isPending } = useQuery({
    queryKey: ['extension offer', extension.metadata.uid],
    queryFn: () => offerOfExtension(host, extension, 'manifest'),
  });
  const saved = {
    channels: extension.spec.source.catalog?.channels ?? [],
    version: extension.spec.source.catalog?.version ?? '',
  };
  const [{ channels, version }, setChange] = useState(saved);
  const change = { channels, version: version.trim() };
  const offered = distinct([...(manifest?.status.channels.map(({ name }) => name) ?? []), ...saved.channels]);
  const review = () =>
    showDialog((close) => (
      <ActionDialog
        title={t('Change {{name}}?', { name: nameOf(extension) })}
        verb={t('Change')}
        proposal={proposeExtensionChange(extension, manifest ?? undefined, change)}
        onClose={close}
      />
    ));
  return (
    <Form isWidthLimited onSubmit={(event) => event.preventDefault()}>
      <FormGroup label={t('Channels')} fieldId="channels" role="group" isStack>
        {offered.map((name, index) => (
          <Checkbox
            key={name}
            id={`channel-${index}`}
            label={name}
            description={manifest?.status.channels
              .find((channel) => channel.name === name)
              ?.entries?.slice(0, 8)
              .map((entry) => entry.version)
              .join(', ')}
            isChecked={channels.includes(name)}
            onChange={(_event, checked) =>
              setChange({
                version,
                channels: checked ? [...channels, name] : channels.filter((other) => other !== name),
              })
            }
          />
        ))}
        <Hint>{t('With none ticked, it follows all.')}</Hint>
      </FormGroup>
      <RangeField value={version} onChange={(text) => setChange({ channels, version: text })} />
      <div>
        <Button isDisabled={isPending || dequal(change, saved)} onClick={review}>
          {t('Save')}
        </Button>
      </div>
    </Form>
  );
}
