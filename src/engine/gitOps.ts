import type { KubeObject } from '../kube/objects.ts';
import { toYaml } from '../kube/yaml.ts';
import { gitOpsToolOf } from '../olm/gitOps.ts';
import { stop, type Concern } from '../review/concern.ts';
import { objectId } from '../review/evidence.ts';
import { t } from '../text/translate.ts';

/** `change` is the patch that the object should end up with; without one it is being deleted. */
export function gitOpsConcern(object: KubeObject, change?: object): Concern[] {
  const tool = gitOpsToolOf(object);
  if (!tool) return [];
  const { apiVersion, kind, metadata } = object;
  const header = { apiVersion, kind, metadata: { name: metadata.name, namespace: metadata.namespace } };
  const message = t('{{tool}} manages {{object}}, and would undo this. Make the change in Git instead.', {
    tool,
    object: objectId(object),
  });
  return [{ ...stop('gitops', message), forGit: toYaml({ ...header, ...(change ?? { $patch: 'delete' }) }) }];
}
