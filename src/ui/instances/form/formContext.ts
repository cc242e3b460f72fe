import { createContext, useContext } from 'react';
import type { FieldError } from '../../../actions/instances/save';
import type { Field } from '../../../instances/field';
import { pathKey, type Path } from '../../../instances/path';

export interface FormState {
  setValue: (path: Path, value: unknown) => void;
  errors: FieldError[];
  /** Where pickers look for Secrets and the like. */
  namespace?: string;
}

export const FormContext = createContext<FormState>({ setValue: () => undefined, errors: [] });

/** Apart, because it changes with every key and only dependent fields read it. */
export const SpecContext = createContext<unknown>(undefined);

export function useFieldError({ path }: Field): string {
  const { errors } = useContext(FormContext);
  const key = pathKey(path);
  return errors
    .filter(({ field }) => field === key)
    .map(({ message }) => message)
    .join(' ');
}
