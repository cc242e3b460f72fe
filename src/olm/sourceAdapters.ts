import { nameOf } from '../kube/objects.ts';
import type { Source, SourceId } from '../model/source.ts';
import { classicSources } from './classic/source.ts';
import type { SourceAdapter, SourceObject } from './sources.ts';
import { v1Sources } from './v1/source.ts';

export const adapterOf = ({ namespace }: SourceId): SourceAdapter =>
  namespace === undefined ? v1Sources : classicSources;

export function sourceOf(object: SourceObject): Source {
  const adapter: SourceAdapter = object.kind === v1Sources.kind.kind ? v1Sources : classicSources;
  return { object, name: nameOf(object), priority: object.spec.priority ?? 0, ...adapter.describe(object) };
}
