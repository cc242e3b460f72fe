import { createHash } from 'node:crypto';
import { ConfigMaps, headerOf, Jobs } from '../../kube/kinds.ts';
import { namespaceOf, ownerReferenceTo } from '../../kube/objects.ts';
import { ignoring } from '../../kube/transport.ts';
import type { Choice } from './resolver.ts';
import type { World } from './world.ts';

export const UNPACK_LABEL = 'operatorframework.io/bundle-unpack-ref';

export const configMapName = ({ bundle }: Choice): string =>
  createHash('sha256').update(bundle.image).digest('hex').slice(0, 63);

/** Starts the Job that unpacks a bundle beside its CatalogSource, and says whether it has finished. */
export async function isUnpacked({ client }: World, choice: Choice): Promise<boolean> {
  const name = configMapName(choice);
  const namespace = namespaceOf(choice.source);
  const labels = { 'olm.managed': 'true' };
  const header = headerOf(ConfigMaps, name, namespace);
  const configMap =
    (await client.find(ConfigMaps, name, namespace)) ??
    (await client.create(ConfigMaps, {
      ...header,
      metadata: { ...header.metadata, labels, ownerReferences: [ownerReferenceTo(choice.source)] },
    }));
  if (configMap.binaryData) return true;
  const { image } = choice.bundle;
  const command = ['opm', 'alpha', 'bundle', 'extract', '-m', '/bundle/', '-n', namespace, '-c', name, '-z'];
  const containers = [{ name: 'extract', image, command, env: [{ name: 'CONTAINER_IMAGE', value: image }] }];
  const jobLabels = { ...labels, [UNPACK_LABEL]: name };
  await client
    .create(Jobs, {
      ...headerOf(Jobs, name),
      metadata: { name, namespace, labels: jobLabels, ownerReferences: [ownerReferenceTo(configMap)] },
      spec: { template: { metadata: { labels: jobLabels }, spec: { restartPolicy: 'Never', containers } } },
    })
    .catch(ignoring(409));
  return false;
}
