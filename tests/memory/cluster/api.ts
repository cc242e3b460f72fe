import { groupOf } from '../../../src/kube/kinds.ts';
import { keyOf, type Manifest } from '../../../src/kube/objects.ts';
import { ApiError, type KubeRequest } from '../../../src/kube/transport.ts';
import { labelFilter } from '../../../src/sandbox/olm/packageApi.ts';
import { aggregatedDiscovery, resourceList, type Resource } from './resources.ts';
import { typeOf, type Change, type Store } from './store.ts';
import { checkPreconditions, create, merged, notFound, remove, update } from './writes.ts';

export const KUBERNETES_VERSION = '1.35.0';

const LARGEST_REQUEST = 3 * 1024 * 1024;
const ROUTE =
  /^\/(?:api\/(?<core>v1)|apis\/(?<grouped>[^/]+\/[^/]+))(?:\/namespaces\/(?<namespace>[^/]+)(?=\/))?(?:\/(?<plural>[^/]+)(?:\/(?<name>[^/]+)(?:\/(?<subresource>.+))?)?)?$/;
const WRITE_VERBS = { POST: 'create', PUT: 'update', PATCH: 'patch', DELETE: 'delete' };

export type Call = ReturnType<typeof parseCall>;

export interface Attributes {
  verb: string;
  group: string;
  resource: string;
  namespace?: string;
}

export interface User {
  actor: string;
  may?: (attributes: Attributes) => boolean;
}

/** A watch: it sends each event until the returned function is called. */
export type Feed = (send: (event: object) => void) => () => void;

export function parseCall(path: string, { method = 'GET', headers, body }: KubeRequest = {}) {
  const url = new URL(path, 'https://cluster.invalid');
  const { core, grouped, namespace, plural, name, subresource } = ROUTE.exec(url.pathname)?.groups ?? {};
  const reading = name ? 'get' : url.searchParams.has('watch') ? 'watch' : 'list';
  const dryRun = url.searchParams.has('dryRun');
  return {
    ...{ url, method, body, headers, namespace, plural, subresource, dryRun },
    apiVersion: core ?? grouped,
    name: name && decodeURIComponent(name),
    verb: WRITE_VERBS[method] ?? reading,
    isWrite: method !== 'GET' && !dryRun && !plural?.startsWith('selfsubject'),
  };
}

function selection({ url, namespace }: Call): (object: Manifest) => boolean {
  const labelled = labelFilter(url.searchParams);
  const fields = (url.searchParams.get('fieldSelector')?.split(',') ?? []).map((term) => term.split(/==?/));
  return (object) =>
    (!namespace || object.metadata.namespace === namespace) &&
    fields.every(([path, value]) => path.split('.').reduce((at, key) => at?.[key], object) === value) &&
    labelled(object);
}

const viewFor = ({ headers, apiVersion }: Call) =>
  headers?.accept?.includes('as=PartialObjectMetadata')
    ? ({ metadata }: Manifest) => ({ apiVersion: 'meta.k8s.io/v1', kind: 'PartialObjectMetadata', metadata })
    : (object: Manifest) => ({ ...object, apiVersion });

function watch(store: Store, resource: Resource, call: Call): Feed {
  const [selects, view, type] = [selection(call), viewFor(call), typeOf(resource)];
  return (send) => {
    function onChange({ before, after, version }: Change) {
      if (typeOf(after ?? before) !== type) return;
      const [was, is] = [before && selects(before), after && selects(after)];
      if (is) send({ type: was ? 'MODIFIED' : 'ADDED', object: view(after) });
      else if (was) {
        const metadata = { ...before.metadata, resourceVersion: String(version) };
        send({ type: 'DELETED', object: view({ ...before, metadata }) });
      }
    }
    const since = Number(call.url.searchParams.get('resourceVersion'));
    store.journal.filter(({ version }) => version > since).forEach(onChange);
    store.listeners.add(onChange);
    return () => store.listeners.delete(onChange);
  };
}

function aboutTheServer(store: Store, { actor, may = () => true }: User, call: Call): object | undefined {
  const { url, apiVersion, plural, body } = call;
  if (url.pathname === '/version') return { gitVersion: `v${KUBERNETES_VERSION}` };
  if (/^\/apis?$/.test(url.pathname))
    return aggregatedDiscovery(
      store.resources().filter((resource) => (groupOf(resource) === '') === (url.pathname === '/api')),
    );
  if (plural === 'selfsubjectaccessreviews')
    return { status: { allowed: may(JSON.parse(body).spec.resourceAttributes) } };
  if (plural === 'selfsubjectreviews')
    return { metadata: { creationTimestamp: store.timestamp() }, status: { userInfo: { username: actor } } };
  const served = plural ? [] : store.resources().filter((resource) => resource.apiVersion === apiVersion);
  return served.length > 0 ? resourceList(apiVersion, served) : undefined;
}

/** What kube-apiserver would answer. It throws an ApiError where that would send a Status. */
export function answer(store: Store, user: User, call: Call): object | Feed {
  const general = aboutTheServer(store, user, call);
  if (general) return general;
  const { apiVersion, plural, namespace, name, subresource, verb, dryRun } = call;
  const resource = store
    .resources()
    .find((found) => found.apiVersion === apiVersion && found.plural === plural);
  if (!resource || (subresource && !(subresource === 'status' && resource.hasStatus)))
    throw new ApiError(404, 'the server could not find the requested resource');
  if (user.may?.({ verb, group: groupOf(resource), resource: plural, namespace }) === false)
    throw new ApiError(
      403,
      `${plural} is forbidden: User "${user.actor}" cannot ${verb} resource "${plural}"`,
    );
  if (call.body?.length > LARGEST_REQUEST) throw new ApiError(413, 'Request entity too large');
  if (verb === 'watch') return watch(store, resource, call);
  if (verb === 'list') {
    const items = store.list(resource).filter(selection(call));
    items.sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
    return { metadata: { resourceVersion: String(store.version) }, items: items.map(viewFor(call)) };
  }

  const writer = { store, actor: user.actor, resource, dryRun };
  const body = call.body && JSON.parse(call.body);
  const placed = () => ({
    ...body,
    apiVersion,
    kind: resource.kind,
    metadata: { ...body.metadata, namespace },
  });
  if (verb === 'create') return create(writer, placed());
  const live = store.get(resource, name, namespace);
  if (!live) throw notFound(resource, name);
  if (verb === 'get') return viewFor(call)(live);
  if (verb === 'patch') {
    if (call.headers['content-type'] !== 'application/merge-patch+json')
      throw new ApiError(415, 'The cluster in memory takes only merge patches.');
    return { ...update(writer, live, merged(live, body), subresource), apiVersion };
  }
  if (verb === 'update') {
    checkPreconditions(live, body.metadata);
    if (resource.crd && !body.metadata.resourceVersion)
      throw new ApiError(422, 'metadata.resourceVersion: must be specified for an update');
    return { ...update(writer, live, placed(), subresource), apiVersion };
  }
  if ((body?.propagationPolicy ?? 'Background') !== 'Background')
    throw new ApiError(400, 'The cluster in memory deletes only in the background.');
  checkPreconditions(live, body?.preconditions ?? {});
  remove(writer, live);
  return { kind: 'Status', status: 'Success' };
}
