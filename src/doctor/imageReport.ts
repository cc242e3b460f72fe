import { nameOf, namespaceOf } from '../kube/objects.ts';
import type { Snapshot } from '../kube/snapshot.ts';
import { imagesIn, imagesOfOperator, type ImageUse } from '../olm/images.ts';
import type { Diagnosis } from './diagnose.ts';
import type { OperatorName } from './finding.ts';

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
