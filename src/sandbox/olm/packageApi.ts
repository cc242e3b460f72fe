import { matchesSelector } from '../../kube/labels.ts';
import { namespaceOf, type KubeObject } from '../../kube/objects.ts';
import { ApiError } from '../../kube/transport.ts';
import { PackageManifests } from '../../olm/kinds.ts';
import type { CatalogSource, PackageManifest } from '../../olm/types.ts';
import type { Catalog } from '../catalog/package.ts';
import { iconOf, toPackageManifest } from '../catalog/packageManifest.ts';
import { GLOBAL_NAMESPACE } from './world.ts';

const { apiVersion, kind, plural } = PackageManifests;
const ROOT = `/apis/${apiVersion}`;
const ROUTE = new RegExp(`^${ROOT}(?:/namespaces/([^/]+))?/${plural}(?:/([^/]+)(/icon)?)?$`);
const BLANK_ICON =
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 8"><circle cx="4" cy="4" r="4" fill="#d1d1d1"/></svg>';

const DISCOVERY = {
  kind: 'APIResourceList',
  apiVersion: 'v1',
  groupVersion: apiVersion,
  resources: [
    { name: plural, singularName: kind.toLowerCase(), namespaced: true, kind, verbs: ['get', 'list'] },
    { name: `${plural}/icon`, singularName: '', namespaced: true, kind, verbs: ['get'] },
  ],
};

/** Answers for PackageManifests as OLM does: no paging, no watch, no icons in lists. */
export function packageApi(catalog: Catalog, sources: () => CatalogSource[]) {
  function visibleFrom(namespace: string | undefined, name: string | undefined): PackageManifest[] {
    const packages = name === undefined ? [...catalog.values()] : [catalog.get(name) ?? []].flat();
    return sources()
      .filter((source) => !namespace || [namespace, GLOBAL_NAMESPACE].includes(namespaceOf(source)))
      .flatMap((source) => packages.map((pkg) => toPackageManifest(pkg, source)))
      .map((manifest) =>
        namespace ? { ...manifest, metadata: { ...manifest.metadata, namespace } } : manifest,
      );
  }

  function answer(
    { pathname, searchParams }: URL,
    method = 'GET',
  ): [contentType: string, body: string | Buffer] {
    const json = (value: object): [string, string] => ['application/json', JSON.stringify(value)];
    if (pathname === ROOT) return json(DISCOVERY);
    const [matched, namespace, name, icon] = ROUTE.exec(pathname) ?? [];
    if (!matched) throw new ApiError(404, 'the server could not find the requested resource');
    if (method !== 'GET' || /^(true|1)$/.test(searchParams.get('watch') ?? '')) {
      throw new ApiError(405, 'the server does not allow this method on the requested resource');
    }
    if (!name) {
      const items = visibleFrom(namespace, selectedName(searchParams)).filter(labelFilter(searchParams));
      return json({ kind: `${kind}List`, apiVersion, metadata: {}, items });
    }
    const [manifest] = visibleFrom(namespace, name);
    const pkg = catalog.get(name);
    if (!manifest || !pkg)
      throw new ApiError(404, `${plural}.packages.operators.coreos.com "${name}" not found`);
    if (!icon) return json(manifest);
    const { base64data, mediatype } = iconOf(pkg) ?? {
      base64data: btoa(BLANK_ICON),
      mediatype: 'image/svg+xml',
    };
    return [mediatype?.replace(/[^\w/+.-]/g, '') ?? '', Buffer.from(base64data ?? '', 'base64')];
  }

  return answer;
}

function selectedName(params: URLSearchParams): string | undefined {
  const selector = params.get('fieldSelector');
  const name = selector ? /(?:^|,)metadata\.name==?([^,]*)/.exec(selector)?.[1] : undefined;
  if (selector && name === undefined)
    throw new ApiError(500, `field label not supported: ${selector.split(/[!=]/)[0] ?? ''}`);
  return name;
}

export function labelFilter(params: URLSearchParams): (object: KubeObject) => boolean {
  const terms = (params.get('labelSelector') ?? '').match(/(?:[^,(]|\([^)]*\))+/g) ?? [];
  const matchExpressions = terms.map((term) => {
    const [, not, key = '', operator = '', values = ''] =
      /^\s*(!?)([\w./-]+)\s*(!=|==?|in\b|notin\b)?\s*\(?([^)]*)/.exec(term) ?? [];
    const comparing = ['!=', 'notin'].includes(operator) ? 'NotIn' : 'In';
    return {
      key,
      operator: operator ? comparing : not ? 'DoesNotExist' : 'Exists',
      values: values.split(',').map((value) => value.trim()),
    };
  });
  return ({ metadata }) => matchesSelector({ matchExpressions }, metadata.labels);
}
