import type { State } from '../../model/state.ts';
import type { CatalogSource } from '../types.ts';

export type CatalogHealth = 'ready' | 'starting' | 'failing' | 'invalid';

export function catalogHealth({ status }: CatalogSource): CatalogHealth {
  const state = status?.connectionState?.lastObservedState;
  // gRPC lets a connection that nobody uses go idle.
  if (state === 'READY' || state === 'IDLE') return 'ready';
  if (status?.reason === 'SpecInvalidError' || (status?.reason && !state)) return 'invalid';
  return state === 'TRANSIENT_FAILURE' ? 'failing' : 'starting';
}

export const CATALOG_STATES: Record<CatalogHealth, State> = {
  ready: 'ready',
  starting: 'progressing',
  failing: 'failed',
  invalid: 'failed',
};
