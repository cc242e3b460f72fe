import { nameOf, namespaceOf } from '../kube/objects';
import type { Snapshot } from '../kube/snapshot';
import { imagesOfOperator, type ImageUse } from '../olm/images';
import type { Diagnosis } from './diagnose';
import type { OperatorName } from './finding';

/** The images of OLM, of each catalog and of each operator. */
export function imageReport(
  { olm, catalogs, operators }: Diagnosis,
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
  ].filter(({ images }) => images.length > 0);
}
