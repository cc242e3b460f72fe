import { Button, HelperText, HelperTextItem } from '@patternfly/react-core';
import { MinusCircleIcon } from '@patternfly/react-icons';
import { useContext } from 'react';
import { labelOf, type Field } from '../../../instances/field.ts';
import { t } from '../../../text/translate.ts';
import { FormContext, useFieldError } from './formContext.ts';

export function FieldHelp({ field, id }: { field: Field; id?: string }) {
  const own = useFieldError(field);
  const description = field.hints?.description || field.schema.description;
  return (
    (own || description) && (
      <HelperText id={id}>
        {own && <HelperTextItem variant="error">{own}</HelperTextItem>}
        {description && (
          <HelperTextItem>
            <span className="oh-clamped" title={description}>
              {description}
            </span>
          </HelperTextItem>
        )}
      </HelperText>
    )
  );
}

/** An item or a free field stays when it is emptied, so it has a button to remove it. */
export const isRemovable = ({ isFree, path }: Field): boolean => isFree ?? typeof path.at(-1) === 'number';

export function RemoveButton({ field }: { field: Field }) {
  const { setValue } = useContext(FormContext);
  return (
    <Button
      variant="plain"
      icon={<MinusCircleIcon />}
      aria-label={t('Remove {{name}}', { name: labelOf(field) })}
      onClick={() => setValue(field.path, undefined)}
    />
  );
}
