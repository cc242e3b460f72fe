import { createContext, useContext } from 'react';
import type { Field } from '../../../instances/field.ts';
import { pathKey, type Path } from '../../../instances/path.ts';
import type { FieldError } from '../../../instances/save.ts';
import type { Labels } from '../../../kube/objects.ts';

export interface FormState {
  setValue: (path: Path, value: unknown) => void;
  errors: FieldError[];
  /** Where pickers look for Secrets and the like. */
  namespace?: string;
}

export const FormContext = createContext<FormState>({ setValue: () => undefined, errors: [] });

/** The values on which fields depend. Apart, because only those fields need to render again when one changes. */
export const DecidingContext = createContext<Labels>({});

export function useFieldError({ path }: Field): string {
  const { errors } = useContext(FormContext);
  const key = pathKey(path);
  return errors
    .filter(({ field }) => field === key)
    .map(({ message }) => message)
    .join(' ');
}
