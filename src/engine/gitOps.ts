import type { KubeObject } from '../kube/objects.ts';
import { toYaml } from '../kube/yaml.ts';
import { managerOf } from '../olm/gitOps.ts';
import { stop, type Concern } from '../review/concern.ts';
import { objectId } from '../review/evidence.ts';
import { fieldOf } from '../text/json.ts';
import { sentences, t } from '../text/translate.ts';

/** `change` is the patch that the object should end up with; without one it is being deleted. */
export function gitOpsConcern(object: KubeObject, change?: object): Concern[] {
  const manager = managerOf(object);
  if (!manager) return [];
  const fields = Object.keys(fieldOf(change, 'spec') ?? {});
  if (fields.length > 0 && fields.every((field) => manager.leaves?.includes(field))) return [];
  const values = { tool: manager.name, object: objectId(object) };
  const concern = stop(
    'gitops',
    sentences(t('{{tool}} manages {{object}}, and would undo this.', values), manager.advice),
  );
  if (!manager.fromGit) return [concern];
  const { apiVersion, kind, metadata } = object;
  const header = { apiVersion, kind, metadata: { name: metadata.name, namespace: metadata.namespace } };
  return [{ ...concern, forGit: toYaml({ ...header, ...(change ?? { $patch: 'delete' }) }) }];
}

/** `going` holds the UIDs of all that the deletion takes. Only Git brings back what goes with its owner. */
export function deletionConcerns(object: KubeObject, going: ReadonlySet<string | undefined>): Concern[] {
  const goesWithOwner = object.metadata.ownerReferences?.some(({ uid }) => going.has(uid));
  return goesWithOwner && !managerOf(object)?.fromGit ? [] : gitOpsConcern(object);
}
