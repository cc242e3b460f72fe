import { Checkbox, FormGroup, TextInput } from '@patternfly/react-core';
import type { Extras } from '../../engine/request.ts';
import { t } from '../../text/translate.ts';
import type { FieldProps } from './fieldProps.ts';

/** What the bundle asks for, each shown and granted apart. */
export function ExtrasFields({ request: { wishes, extras }, onChange }: FieldProps) {
  const { template, monitoring, plugins, tokenAuth } = wishes;
  const grant = (changes: Partial<Extras>) => onChange({ extras: changes });
  return (
    <>
      {(template ?? (monitoring || plugins.length > 0)) && (
        <FormGroup label={t('The bundle asks for')} fieldId="extras" role="group" isStack className="oh-wrap">
          {template && (
            <Checkbox
              id="template"
              label={t('These labels and annotations on its namespace')}
              description={template.marks.join(', ')}
              isChecked={extras.template}
              onChange={(_event, checked) => grant({ template: checked })}
            />
          )}
          {monitoring && (
            <Checkbox
              id="monitoring"
              label={t('Cluster monitoring')}
              description={t(
                "The cluster's own Prometheus then scrapes this namespace, and any of its users can disturb the cluster's metrics.",
              )}
              isChecked={extras.monitoring}
              onChange={(_event, checked) => grant({ monitoring: checked })}
            />
          )}
          {plugins.map((name) => (
            <Checkbox
              key={name}
              id={`plugin-${name}`}
              label={t('Console plugin {{name}}', { name })}
              isChecked={extras.plugins.includes(name)}
              onChange={(_event, checked) =>
                grant({
                  plugins: checked
                    ? [...extras.plugins, name]
                    : extras.plugins.filter((other) => other !== name),
                })
              }
            />
          ))}
        </FormGroup>
      )}
      {tokenAuth?.variables.map((name) => (
        <FormGroup key={name} label={`${tokenAuth.cloud} ${name}`} fieldId={name}>
          <TextInput
            id={name}
            value={extras.cloud[name] ?? ''}
            onChange={(_event, text) => grant({ cloud: { ...extras.cloud, [name]: text.trim() } })}
          />
        </FormGroup>
      ))}
    </>
  );
}
