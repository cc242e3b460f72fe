import { nameOf } from '../kube/objects.ts';
import { installationId, type Installation } from '../model/installation.ts';
import { imagesIn, type ImageUse } from '../olm/bundle/images.ts';
import type { Diagnosis } from './diagnose.ts';

export interface ImageOwner {
  /** None for what belongs to the whole cluster. */
  namespace?: string;
  name: string;
  images: ImageUse[];
}

export const ownerName = ({ namespace, name }: ImageOwner): string =>
  namespace ? `${namespace}/${name}` : name;

export const imagesOfInstallation = (installation: Installation): ImageOwner => ({
  ...installationId(installation),
  images: imagesIn(installation.pods, installation.images),
});

/** The images of OLM, of each catalog and of each operator. */
export function imageReport({ olm, catalogs, installations }: Diagnosis): ImageOwner[] {
  return [
    ...olm.map(({ namespace, name, images }) => ({ namespace, name, images })),
    ...catalogs.map(({ source, images }) => ({
      namespace: source.metadata.namespace,
      name: nameOf(source),
      images,
    })),
    ...installations.map(imagesOfInstallation),
  ].filter(({ images }) => images.length > 0);
}
