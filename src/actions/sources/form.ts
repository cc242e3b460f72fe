import type { SourceForm } from '../../engine/request.ts';
import { KubeClient } from '../../kube/client.ts';
import type { Kind } from '../../kube/kinds.ts';
import { isNamespaceName } from '../../kube/objects.ts';
import { CatalogSources } from '../../olm/kinds.ts';
import { sourceOf } from '../../olm/sourceFacts.ts';
import { isClusterCatalog, type Source, type SourceName, type SourceObject } from '../../olm/sources.ts';
import { ClusterCatalogs, V1_NAMESPACE } from '../../olm/v1/types.ts';
import { t } from '../../text/translate.ts';

export function formOfSource({
  object,
  namespace,
  name,
  location = '',
  pollMinutes,
  priority,
}: Source): SourceForm {
  const classic = isClusterCatalog(object) ? undefined : object.spec;
  return {
    ...{
      namespace,
      name,
      location,
      title: classic?.displayName ?? '',
      secrets: classic?.secrets?.join(', ') ?? '',
    },
    from: classic && !classic.image ? 'address' : 'image',
    pollMinutes: pollMinutes === undefined ? '' : String(pollMinutes),
    priority: String(priority),
  };
}

export function problemsIn({
  namespace,
  name,
  from,
  location,
  pollMinutes,
  priority,
}: SourceForm): Partial<Record<keyof SourceForm, string | false>> {
  return {
    name:
      !(isNamespaceName(name) && /^[a-z]/.test(name)) &&
      t('Use up to 63 lowercase letters, digits and inner hyphens, starting with a letter.'),
    namespace: namespace !== V1_NAMESPACE && !isNamespaceName(namespace) && t('Choose a namespace.'),
    location:
      from === 'image'
        ? !/^[\w][\w.\-/:@]*$/.test(location) || location.includes('://')
          ? t('Give an image, such as registry.example.com/catalog:latest.')
          : false
        : !/^\S+:\d+$/.test(location) && t('Give a host and port, such as catalog.example.com:50051.'),
    pollMinutes:
      pollMinutes !== '' &&
      from === 'image' &&
      (location.includes('@')
        ? t('An image named by its digest never changes, so it cannot be polled.')
        : !(Number(pollMinutes) > 0) && t('Give a number of minutes.')),
    priority: !/^(-?\d{1,9})?$/.test(priority) && t('Give a whole number.'),
  };
}

export function specOf({
  namespace,
  title,
  from,
  location,
  secrets,
  pollMinutes,
  priority,
}: SourceForm): object {
  const minutes = from === 'image' && pollMinutes ? Number(pollMinutes) : undefined;
  const shared = { priority: Number(priority) || undefined };
  if (namespace === V1_NAMESPACE)
    return { ...shared, source: { type: 'Image', image: { ref: location, pollIntervalMinutes: minutes } } };
  const names = secrets.split(/[\s,]+/).filter(Boolean);
  return {
    ...shared,
    sourceType: 'grpc',
    displayName: title || undefined,
    [from]: location,
    secrets: from === 'image' && names.length > 0 ? names : undefined,
    updateStrategy: minutes && { registryPoll: { interval: `${minutes}m` } },
  };
}

export const kindOfSource = ({ namespace }: SourceName): Kind<SourceObject> =>
  namespace === V1_NAMESPACE ? ClusterCatalogs : CatalogSources;

export async function findSource(client: KubeClient, name: SourceName): Promise<Source | undefined> {
  const object = await client.find(kindOfSource(name), name.name, name.namespace);
  return object && sourceOf(object);
}
