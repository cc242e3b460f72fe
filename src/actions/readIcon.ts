import type { KubeClient } from '../kube/client.ts';
import { resourcePath } from '../kube/query.ts';
import { expectOk } from '../kube/transport.ts';
import { PackageManifests } from '../olm/kinds.ts';

export async function readIcon(
  { transport }: KubeClient,
  namespace: string,
  name: string,
  signal?: AbortSignal,
) {
  const response = await expectOk(
    transport(`${resourcePath(PackageManifests, namespace, name)}/icon`, { signal }),
  );
  const bytes = await response.arrayBuffer();
  // Bundles mislabel icons. Browsers tell raster formats apart by themselves, but not SVG from raster.
  const isSvg = /^\s*</.test(new TextDecoder().decode(bytes.slice(0, 256)));
  return { bytes, type: isSvg ? 'image/svg+xml' : 'image/png' };
}
