import type { KubeObject } from '../kube/objects.ts';
import type { State } from './state.ts';

export interface SourceId {
  /** OLM v1's catalogs have none. */
  namespace?: string;
  name: string;
}

/** A catalog of either OLM. */
export interface Source extends SourceId {
  object: KubeObject;
  /** Its own, if it has one. */
  displayName?: string;
  state: State;
  /** Its own word for that state. */
  detail?: string;
  from: 'image' | 'address';
  location?: string;
  secrets?: string[];
  priority: number;
  pollMinutes?: number;
  lastPoll?: string;
  /** Absent if it has no switch of its own. */
  enabled?: boolean;
}

/** A source as flags, URLs and Requests spell it. */
export interface SourceName {
  namespace: string;
  name: string;
}

/** What the user says of a catalog. An empty text leaves that field out. */
export interface SourceForm extends SourceName {
  title: string;
  from: 'image' | 'address';
  location: string;
  secrets: string;
  pollMinutes: string;
  priority: string;
}

/** Spells the namespace of a catalog that has none. No namespace has a dot in its name. */
const NO_NAMESPACE = 'olm.v1';

export const spellNamespace = (namespace: string = NO_NAMESPACE): string => namespace;

export const parseNamespace = (spelling: string): string | undefined =>
  spelling === NO_NAMESPACE ? undefined : spelling;

export const sourceKey = ({ namespace, name }: SourceId): string => `${spellNamespace(namespace)}/${name}`;

export function parseSourceKey(key: string): SourceId {
  const [namespace = '', ...name] = key.split('/');
  return { namespace: parseNamespace(namespace), name: name.join('/') };
}

export const sourceNamed = ({ namespace, name }: SourceName): SourceId => ({
  namespace: parseNamespace(namespace),
  name,
});
