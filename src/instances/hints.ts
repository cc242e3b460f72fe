import type { Descriptor } from '../model/bundle.ts';
import type { Path } from './path.ts';

/** What the descriptors say of one field, and of those below it. */
export interface Hints {
  label?: string;
  description?: string;
  /** Its x-descriptors, without the prefixes that all share: `password`, `select:small`, `io.kubernetes:Secret`. */
  marks: string[];
  /** In the order of the descriptors. The items of a list are under `ITEMS`. */
  children: Map<string, Hints>;
}

export const ITEMS = '[]';

const noHints = (): Hints => ({ marks: [], children: new Map() });

/** `a.b[0].c`, with each index as a number. */
export const descriptorPath = ({ path = '' }: Descriptor): Path =>
  (path.match(/\[\d*\]|[^.[\]]+/g) ?? []).map((part) =>
    part.startsWith('[') ? Number(part.slice(1, -1)) : part,
  );

/** Some bundles join several in one string. */
export const marksOf = (descriptor: Descriptor): string[] =>
  (descriptor['x-descriptors'] ?? [])
    .flatMap((text) => text.split(/,\s*(?=urn:)/))
    .map((mark) => mark.trim().replace(/^urn:alm:descriptor:(com\.tectonic\.ui:)?/, ''));

export const argumentsOf = (marks: string[], name: string): string[] =>
  marks.flatMap((mark) => (mark.startsWith(`${name}:`) ? [mark.slice(name.length + 1)] : []));

export function hintsFrom(descriptors: Descriptor[] = []): Hints {
  const root = noHints();
  for (const descriptor of descriptors) {
    let node = root;
    for (const part of descriptorPath(descriptor)) {
      const key = typeof part === 'number' ? ITEMS : part;
      const child = node.children.get(key) ?? noHints();
      node.children.set(key, child);
      node = child;
    }
    node.label ??= descriptor.displayName;
    node.description ??= descriptor.description;
    node.marks.push(...marksOf(descriptor));
  }
  return root;
}
