import type { ReactNode } from 'react';

// The console does not share react-dom. A second copy would be 40 kB that renders nothing, for the two
// functions that our libraries call.

export function createPortal(children: ReactNode, containerInfo: Element, key: string | null = null): object {
  return { $$typeof: Symbol.for('react.portal'), key, children, containerInfo, implementation: null };
}

/** Another copy could not flush the console's renderer either. */
export const flushSync = <T>(update: () => T): T => update();
