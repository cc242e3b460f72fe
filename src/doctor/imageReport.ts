import { nameOf, namespaceOf } from '../kube/objects';
import type { Snapshot } from '../kube/snapshot';
import { imagesIn, imagesOfOperator, type ImageUse } from '../olm/images';
import type { Diagnosis } from './diagnose';
import type { OperatorName } from './finding';

/** The images of OLM, of each catalog and of each operator. */
export function imageReport(
  { olm, catalogs, operators, extensions }: Diagnosis,
  snapshot: Snapshot,
): (OperatorName & { images: ImageUse[] })[] {
  return [
    ...olm.map(({ namespace, name, images }) => ({ namespace, name, images })),
    ...catalogs.map(({ source, images }) => ({
      namespace: namespaceOf(source),
      name: nameOf(source),
      images,
    })),
    ...operators.map((operator) => ({
      namespace: operator.namespace,
      name: operator.name,
      images: imagesOfOperator(snapshot, operator),
    })),
    ...extensions.map(({ namespace, name, pods }) => ({ namespace, name, images: imagesIn(pods) })),
  ].filter(({ images }) => images.length > 0);
}
