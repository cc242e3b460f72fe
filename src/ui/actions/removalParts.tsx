import { Button, FormGroup, TextInput } from '@patternfly/react-core';
import { toYamlStream } from '../../actions/yaml.ts';
import type { KubeObject, Manifest } from '../../kube/objects.ts';
import { placeOf } from '../../review/evidence.ts';
import { t } from '../../text/translate.ts';
import { download } from './download.ts';

export function BackupButton({ name, objects }: { name: string; objects: () => Manifest[] }) {
  return (
    <div>
      <Button variant="secondary" onClick={() => download(`${name}-backup.yaml`, toYamlStream(objects()))}>
        {t('Download a backup')}
      </Button>
    </div>
  );
}

export function TypedName({
  name,
  value,
  onChange,
}: {
  name: string;
  value: string;
  onChange: (text: string) => void;
}) {
  return (
    <FormGroup label={t('Type {{packageName}} to confirm', { packageName: name })} fieldId="confirm-name">
      <TextInput
        id="confirm-name"
        autoComplete="off"
        value={value}
        onChange={(_event, text) => onChange(text)}
      />
    </FormGroup>
  );
}

export function ObjectList({ title, objects }: { title: string; objects: KubeObject[] }) {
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
