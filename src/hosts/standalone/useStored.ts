import { useState } from 'react';

/** A preference that this browser keeps. */
export function useStored(key: string): [string | undefined, (value: string) => void] {
  const name = `operator-hub/${key}`;
  const [value, setValue] = useState(() => localStorage.getItem(name) ?? undefined);
  return [
    value,
    (next) => {
      localStorage.setItem(name, next);
      setValue(next);
    },
  ];
}
