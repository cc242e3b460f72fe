import type { Kind } from './kinds.ts';
import type { KubeObject } from './objects.ts';

export interface Query<T extends KubeObject = KubeObject> {
  kind: Kind<T>;
  namespace?: string;
  name?: string;
  labelSelector?: string;
  /** For lists that are read once; watches do not carry it. */
  fieldSelector?: string;
  /** `brief` allows a host to drop the bulky fields that lists do not show. */
  view?: 'metadata' | 'brief';
}

function segment(text: string): string {
  // URL parsers resolve dot segments even when they are percent-encoded.
  if (/^\.{0,2}$/.test(text)) throw new Error(`"${text}" is not a Kubernetes name.`);
  return `/${encodeURIComponent(text)}`;
}

export function apiVersionPath(apiVersion: string): string {
  return (apiVersion.includes('/') ? '/apis' : '/api') + apiVersion.split('/').map(segment).join('');
}

export function resourcePath(kind: Kind, namespace?: string, name?: string): string {
  const scope = kind.namespaced && namespace ? `/namespaces${segment(namespace)}` : '';
  return (
    apiVersionPath(kind.apiVersion) + scope + segment(kind.plural) + (name === undefined ? '' : segment(name))
  );
}

export function queryPath(query: Query, extra: Record<string, string> = {}): string {
  const params = new URLSearchParams(extra);
  if (query.labelSelector) params.set('labelSelector', query.labelSelector);
  const fields = [
    query.fieldSelector,
    query.name && `metadata.name=${query.name.replace(/[\\,=]/g, '\\$&')}`,
  ].filter(Boolean);
  if (fields.length > 0) params.set('fieldSelector', fields.join());
  const search = params.toString();
  return resourcePath(query.kind, query.namespace) + (search && `?${search}`);
}

export function acceptHeader(query: Query, shape: 'list' | 'object'): string {
  if (query.view !== 'metadata') return 'application/json';
  const as = shape === 'list' ? 'PartialObjectMetadataList' : 'PartialObjectMetadata';
  return `application/json;as=${as};g=meta.k8s.io;v=v1,application/json`;
}

/** Lists of built-in kinds, and metadata-only replies, leave out or replace each object's kind. */
export function withKind<T extends KubeObject>({ apiVersion, kind }: Kind, object: T): T {
  return Object.assign(object, { apiVersion, kind });
}
