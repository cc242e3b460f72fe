import { useEffect, useState } from 'react';

/** True from a change of the value until it has stayed the same for so long. Its first value is no change. */
export function useIsChanging(value: string | undefined, quietMs: number): boolean {
  const [settled, setSettled] = useState(value);
  if (settled === undefined && value !== undefined) setSettled(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), quietMs);
    return () => clearTimeout(timer);
  }, [value, quietMs]);
  return settled !== value;
}
