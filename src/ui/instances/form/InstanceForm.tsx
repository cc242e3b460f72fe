import { FormGroup } from '@patternfly/react-core';
import { useMemo, useState } from 'react';
import { decidingPaths, decidingValues, type Field } from '../../../instances/field.ts';
import { withValue, type Path } from '../../../instances/path.ts';
import type { FieldError } from '../../../instances/save.ts';
import type { Kind } from '../../../kube/kinds.ts';
import type { Manifest } from '../../../kube/objects.ts';
import { isRecord } from '../../../text/json.ts';
import { t } from '../../../text/translate.ts';
import { useStable } from '../../cluster/useSnapshot.ts';
import { NamespaceInput } from '../../components/inputs/NamespaceInput.tsx';
import { FieldHelp } from './FieldHelp.tsx';
import { AnyField, Fields } from './Fields.tsx';
import { DecidingContext, FormContext, type FormState } from './formContext.ts';

interface Props {
  spec: Field;
  kind: Kind;
  object: Manifest;
  isNew: boolean;
  errors: FieldError[];
  onChange: (change: (object: Manifest) => Manifest) => void;
}

const NAME: Field = { path: ['metadata', 'name'], schema: { type: 'string' }, required: true };
const NAMESPACE = { ...NAME, path: ['metadata', 'namespace'] };
const LABELS: Field = {
  path: ['metadata', 'labels'],
  schema: { type: 'object', additionalProperties: { type: 'string' } },
  required: false,
};

const labelled = (field: Field, label: string): Field => ({
  ...field,
  hints: { label, marks: [], children: new Map() },
});

/** It edits the object itself, a field at a time, so whatever it does not show stays as it is. */
export function InstanceForm({ spec, kind, object, isNew, errors, onChange }: Props) {
  const { namespace } = object.metadata;
  const [{ name, labels }] = useState(() => ({
    name: labelled(NAME, t('Name')),
    labels: labelled(LABELS, t('Labels')),
  }));
  const state = useMemo((): FormState => {
    const setValue = (path: Path, value: unknown) =>
      onChange((old) => ({ metadata: {}, ...(withValue(old, path, value) as object) }) as Manifest);
    return { errors, namespace, setValue };
  }, [errors, namespace, onChange]);
  const paths = useMemo(() => decidingPaths(spec.hints), [spec]);
  const deciding = useStable(decidingValues(paths, object.spec));
  return (
    <FormContext.Provider value={state}>
      <DecidingContext.Provider value={deciding}>
        {isNew && <AnyField field={name} value={object.metadata.name} />}
        {isNew && kind.namespaced && (
          <FormGroup label={t('Namespace')} fieldId="instance-namespace" isRequired>
            <NamespaceInput
              id="instance-namespace"
              label={t('Namespace')}
              value={namespace ?? ''}
              onChange={(chosen) => state.setValue(NAMESPACE.path, chosen)}
            />
            <FieldHelp field={NAMESPACE} />
          </FormGroup>
        )}
        <AnyField field={labels} value={object.metadata.labels} />
        {object.spec === undefined || object.spec === null || isRecord(object.spec) ? (
          <Fields field={spec} value={object.spec} />
        ) : (
          <AnyField field={spec} value={object.spec} />
        )}
      </DecidingContext.Provider>
    </FormContext.Provider>
  );
}
