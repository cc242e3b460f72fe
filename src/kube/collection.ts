import { keyOf, type KubeObject } from './objects.ts';
import type { WatchEvent } from './watch.ts';

/** What one watch knows. `stale` keeps the last objects seen; the other unhappy states have none. */
export interface Collection {
  state: 'loading' | 'live' | 'stale' | 'forbidden' | 'absent' | 'unreachable';
  objects: ReadonlyMap<string, KubeObject>;
  error?: string;
}

export const LOADING: Collection = { state: 'loading', objects: new Map() };

export const hasObjects = ({ state }: Collection): boolean => state === 'live' || state === 'stale';

export function applyEvent(collection: Collection, event: WatchEvent): Collection {
  switch (event.type) {
    case 'listed':
      return { state: 'live', objects: new Map(event.objects.map((object) => [keyOf(object), object])) };
    case 'changed':
      return { ...collection, objects: new Map(collection.objects).set(keyOf(event.object), event.object) };
    case 'deleted': {
      const objects = new Map(collection.objects);
      objects.delete(keyOf(event.object));
      return { ...collection, objects };
    }
    case 'failed':
      if (event.code === 403) return { ...LOADING, state: 'forbidden', error: event.message };
      if (event.code === 404) return { ...LOADING, state: 'absent', error: event.message };
      return { ...collection, state: hasObjects(collection) ? 'stale' : 'unreachable', error: event.message };
  }
}
