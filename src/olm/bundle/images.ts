import { containersOf, containerStatusesOf, type Pod } from '../../kube/objects.ts';
import { distinct, groupBy } from '../../text/groupBy.ts';

export interface ImageUse {
  image: string;
  registry: string;
  repository: string;
  tag?: string;
  /** The one that runs, else the one that the reference pins. */
  digest?: string;
  running: boolean;
  /** It comes from another registry than most of the others. */
  stray: boolean;
}

export function parseImage(image: string): Pick<ImageUse, 'registry' | 'repository' | 'tag' | 'digest'> {
  const [name = '', digest] = image.split('@');
  const [first = '', ...rest] = name.split('/');
  const namesRegistry = rest.length > 0 && /[.:]|^localhost$/.test(first);
  const [repository = '', tag = digest ? undefined : 'latest'] = (
    namesRegistry ? rest.join('/') : name
  ).split(':');
  return { registry: namesRegistry ? first : 'docker.io', repository, tag, digest };
}

/** What these pods run, and what else is `declared`, such as the operands' images. */
export function imagesIn(pods: Pod[], declared: string[] = []): ImageUse[] {
  const digests = new Map<string, string | undefined>(declared.map((image) => [image, undefined]));
  for (const pod of pods) {
    for (const { name, image = '' } of containersOf(pod.spec)) {
      const id = containerStatusesOf(pod).find((status) => status.name === name)?.imageID;
      digests.set(image, /sha256:[0-9a-f]+/.exec(id ?? '')?.[0] ?? digests.get(image));
    }
  }
  digests.delete('');
  const uses = [...digests].map(([image, running]) => {
    const parsed = parseImage(image);
    return { image, ...parsed, digest: running ?? parsed.digest, running: running !== undefined };
  });
  const [commonest] = [...groupBy(uses, ({ registry }) => registry)].sort(
    ([, a], [, b]) => b.length - a.length,
  );
  return uses.map((use) => ({ ...use, stray: use.registry !== commonest?.[0] }));
}

export const mirrorList = (uses: ImageUse[]): string[] => distinct(uses.map(({ image }) => image)).sort();
