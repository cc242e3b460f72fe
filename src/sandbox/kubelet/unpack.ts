import { gzipSync } from 'node:zlib';
import type { KubeClient } from '../../kube/client.ts';
import { ConfigMaps } from '../../kube/kinds.ts';
import { nameOf, namespaceOf, type Pod } from '../../kube/objects.ts';
import type { Bundle } from '../catalog/bundle.ts';

/** The bundle image and the ConfigMap to fill, if this is the pod of one of OLM's unpack Jobs. */
export function unpackOrder({ spec }: Pod): { image: string; configMap: string } | undefined {
  const { command = [], env } = spec.containers.find(({ name }) => name === 'extract') ?? {};
  const image = env?.find(({ name }) => name === 'CONTAINER_IMAGE')?.value;
  const configMap = command[command.indexOf('-c') + 1];
  return image && configMap ? { image, configMap } : undefined;
}

/** Does what `opm alpha bundle extract -z` does in that pod. */
export async function unpack(client: KubeClient, pod: Pod, name: string, bundle: Bundle): Promise<void> {
  const files = (await bundle.manifests()).map((manifest): [string, string] => [
    `${nameOf(manifest)}.${manifest.kind.toLowerCase()}.yaml`.replace(/[^\w.-]/g, '_'),
    // opm encodes once, and the API's JSON once more.
    btoa(gzipSync(JSON.stringify(manifest)).toString('base64')),
  ]);
  const annotations = {
    'olm.contentEncoding': 'gzip+base64',
    'olm.sourceImage': bundle.image,
    'operators.operatorframework.io.bundle.package.v1': bundle.packageName,
  };
  const target = { metadata: { name, namespace: namespaceOf(pod) } };
  await client.patch(ConfigMaps, target, {
    metadata: { annotations },
    binaryData: Object.fromEntries(files),
  });
}
