import { Button, Checkbox, FormGroup, TextInput } from '@patternfly/react-core';
import { useState } from 'react';
import { backupOf } from '../../actions/uninstall/backup';
import { proposeUninstall, surveyForUninstall, type UninstallChoices } from '../../actions/uninstall/propose';
import { toYamlStream } from '../../actions/yaml';
import type { KubeObject } from '../../kube/objects';
import { placeOf } from '../../review/evidence';
import { t } from '../../text/translate';
import { ActionDialog } from './ActionDialog';
import { download } from './download';
import { useOnce } from './useOnce';

export interface DialogProps {
  namespace: string;
  name: string;
  onClose: (done: boolean) => void;
}

export function UninstallDialog({ namespace, name, onClose }: DialogProps) {
  const { data, error } = useOnce((client) => surveyForUninstall(client, namespace, name));
  // Deleting data is chosen anew each time, also when resuming.
  const [choices, setChoices] = useState<UninstallChoices>({});
  const [typed, setTyped] = useState('');
  const proposal = data && proposeUninstall(data.survey, choices, data.unfinished);
  const packageName = data?.survey.packageName ?? name;
  const { deleteCrds = false, deleteInstances = false } = choices;
  return (
    <ActionDialog
      {...{ proposal, error, onClose }}
      title={t('Uninstall {{packageName}} from {{namespace}}?', { packageName, namespace })}
      verb={t('Uninstall')}
      danger
      confirmed={!deleteCrds || typed === packageName}
    >
      <div>
        <Button
          variant="secondary"
          onClick={() => data && download(`${packageName}-backup.yaml`, toYamlStream(backupOf(data.survey)))}
        >
          {t('Download a backup')}
        </Button>
      </div>
      <Checkbox
        id="delete-instances"
        label={t('Delete its instances')}
        description={t('Those that another install also watches are spared.')}
        isChecked={deleteInstances || deleteCrds}
        isDisabled={deleteCrds}
        onChange={(_event, checked) => setChoices({ deleteInstances: checked })}
      />
      <Checkbox
        id="delete-crds"
        label={t('Delete its CRDs')}
        description={t('Every object of their kinds goes too, in every namespace.')}
        isChecked={deleteCrds}
        onChange={(_event, checked) => setChoices({ deleteInstances, deleteCrds: checked })}
      />
      {deleteCrds && (
        <FormGroup label={t('Type {{packageName}} to confirm', { packageName })} fieldId="confirm-name">
          <TextInput
            id="confirm-name"
            autoComplete="off"
            value={typed}
            onChange={(_event, text) => setTyped(text)}
          />
        </FormGroup>
      )}
      <div className="oh-columns">
        <ObjectList title={t('Goes')} objects={proposal?.goes ?? []} />
        <ObjectList title={t('Stays')} objects={proposal?.stays ?? []} />
      </div>
    </ActionDialog>
  );
}

function ObjectList({ title, objects }: { title: string; objects: KubeObject[] }) {
  const kinds = [...new Set(objects.map(({ kind }) => kind))];
  return (
    <section aria-label={title} className="oh-wrap">
      <h2>
        <strong>{title}</strong>
      </h2>
      {kinds.map((kind) => (
        <div key={kind}>
          <span className="oh-subtle">{kind}</span>{' '}
          {objects
            .filter((object) => object.kind === kind)
            .map(placeOf)
            .join(', ')}
        </div>
      ))}
    </section>
  );
}
