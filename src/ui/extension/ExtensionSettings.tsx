import { Button, Checkbox, Form, FormGroup } from '@patternfly/react-core';
import { useQuery } from '@tanstack/react-query';
import { extensionSettingsOf } from '../../actions/extension/change.ts';
import { offersOfExtension } from '../../catalog/offerOf.ts';
import { isSameJson } from '../../kube/merge/sameJson.ts';
import { nameOf } from '../../kube/objects.ts';
import type { ClusterExtension } from '../../olm/v1/types.ts';
import { distinct } from '../../text/groupBy.ts';
import { t } from '../../text/translate.ts';
import { ActionDialog } from '../actions/ActionDialog.tsx';
import { useDraft } from '../actions/useDraft.ts';
import { useDialog } from '../components/DialogLayer.tsx';
import { Hint } from '../components/Hint.tsx';
import { useHost } from '../host.ts';
import { RangeField } from './RangeField.tsx';

export function ExtensionSettings({ extension }: { extension: ClusterExtension }) {
  const showDialog = useDialog();
  const host = useHost();
  const { data: offers = [] } = useQuery({
    queryKey: ['extension offers', extension.metadata.uid],
    queryFn: () => offersOfExtension(host, extension),
  });
  const { base, draft, edit, forget } = useDraft(extensionSettingsOf(extension));
  const { channels, version } = draft;
  const wanted = { channels, version: version.trim() };
  const known = offers.flatMap((offer) => offer.channels);
  const offered = distinct([...known.map(({ name }) => name), ...base.channels]);
  const review = () =>
    showDialog((close) => (
      <ActionDialog
        title={t('Change {{name}}?', { name: nameOf(extension) })}
        verb={t('Change')}
        request={{ action: 'change-extension', name: nameOf(extension), base, wanted }}
        onClose={(done) => {
          if (done) forget();
          close();
        }}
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
            description={known
              .find((channel) => channel.name === name)
              ?.entries.slice(0, 8)
              .map((entry) => entry.version)
              .join(', ')}
            isChecked={channels.includes(name)}
            onChange={(_event, checked) =>
              edit({
                version,
                channels: checked ? [...channels, name] : channels.filter((other) => other !== name),
              })
            }
          />
        ))}
        <Hint>{t('With none ticked, it follows all.')}</Hint>
      </FormGroup>
      <RangeField value={version} onChange={(text) => edit({ channels, version: text })} />
      <div>
        <Button isDisabled={isSameJson(wanted, base)} onClick={review}>
          {t('Save')}
        </Button>
      </div>
    </Form>
  );
}
