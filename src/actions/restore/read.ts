import type { Manifest } from '../../kube/objects.ts';
import { identityOf } from '../../kube/snapshot.ts';
import { documentsInYaml } from '../../kube/yaml.ts';
import { objectId } from '../../review/evidence.ts';
import { fieldOf, listAt, textAt } from '../../text/json.ts';
import { t } from '../../text/translate.ts';

/** The objects of a backup as a person may have saved it again: YAML or JSON, one List or several documents. */
export function objectsInBackup(text: string): Manifest[] {
  const objects = documentsInYaml(text).flatMap((document) => {
    if (Array.isArray(document)) return document as unknown[];
    return textAt(document, 'kind')?.endsWith('List') && fieldOf(document, 'items')
      ? listAt(document, 'items')
      : [document];
  });
  if (objects.length === 0) throw new Error(t('It holds no object.'));
  const seen = new Set<string>();
  return objects.map((object, index) => {
    const lacking = [['apiVersion'], ['kind'], ['metadata', 'name']].find((path) => !textAt(object, ...path));
    if (lacking)
      throw new Error(
        t('Object {{number}} has no {{field}}.', { number: index + 1, field: lacking.join('.') }),
      );
    const manifest = object as Manifest;
    const id = identityOf(manifest);
    if (seen.has(id)) throw new Error(t('It holds {{object}} twice.', { object: objectId(manifest) }));
    seen.add(id);
    return manifest;
  });
}
