import { Button, Checkbox, Form, FormGroup } from '@patternfly/react-core';
import { useQuery } from '@tanstack/react-query';
import { dequal } from 'dequal';
import { useState } from 'react';
import { proposeExtensionChange } from '../../actions/extension/change';
import { nameOf } from '../../kube/objects';
import { ignoring } from '../../kube/transport';
import { selectedCatalogs } from '../../olm/v1/resolve';
import { ClusterCatalogs, packageOfExtension, V1_NAMESPACE, type ClusterExtension } from '../../olm/v1/types';
import { distinct } from '../../text/groupBy';
import { t } from '../../text/translate';
import { ActionDialog } from '../actions/ActionDialog';
import { useDialog } from '../components/DialogLayer';
import { Hint } from '../components/Hint';
import { useHost } from '../host';
import { RangeField } from './RangeField';

/** The package from the catalog that OLM v1 would prefer. */
function useOffer(extension: ClusterExtension) {
  const { client, clusterCatalogs } = useHost();
  return useQuery({
    queryKey: ['extension offer', extension.metadata.uid],
    async queryFn() {
      const catalogs = selectedCatalogs(
        await client.list({ kind: ClusterCatalogs }),
        extension.spec.source.catalog?.selector,
      );
      const offers = catalogs.map((catalog) =>
        clusterCatalogs
          .manifest({
            catalogNamespace: V1_NAMESPACE,
            catalog: nameOf(catalog),
            name: packageOfExtension(extension),
          })
          .catch(ignoring(404)),
      );
      return (await Promise.all(offers)).find(Boolean) ?? null;
    },
  });
}

export function ExtensionSettings({ extension }: { extension: ClusterExtension }) {
  const showDialog = useDialog();
  const { data: manifest, isPending } = useOffer(extension);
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
