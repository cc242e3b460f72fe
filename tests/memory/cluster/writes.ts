import { hash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { ConfigMaps, Crds, Namespaces, Pods, Secrets } from '../../../src/kube/kinds.ts';
import type { Manifest } from '../../../src/kube/objects.ts';
import { ApiError } from '../../../src/kube/transport.ts';
import type { Resource } from './resources.ts';
import type { Store } from './store.ts';

const MIB = 1024 * 1024;

/** Who writes to which API. */
export interface Writer {
  store: Store;
  actor: string;
  resource: Resource;
  dryRun?: boolean;
}

const asJson = (value: unknown) => JSON.parse(JSON.stringify(value));
const isMap = (value: unknown) => typeof value === 'object' && value !== null && !Array.isArray(value);
const sizeOf = (map: object | undefined, encoding?: 'base64') =>
  Object.values(map ?? {}).reduce((sum, text) => sum + Buffer.byteLength(text, encoding), 0);

export const notFound = ({ plural }: { plural: string }, name: string) =>
  new ApiError(404, `${plural} "${name}" not found`);
const conflict = ({ kind, metadata }: Manifest, why: string) =>
  new ApiError(409, `Operation cannot be fulfilled on ${kind} "${metadata.name}": ${why}`);
const invalid = ({ kind, metadata }: Manifest, why: string) =>
  new ApiError(422, `${kind} "${metadata.name}" is invalid: ${why}`);

/** RFC 7386. */
export function merged(target, patch) {
  if (!isMap(patch)) return patch;
  const result = isMap(target) ? { ...target } : {};
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete result[key];
    else result[key] = merged(result[key], value);
  }
  return result;
}

/** As it is stored: without empty maps and lists in its metadata, and with a Secret's `stringData` encoded. */
function normalised(object: Manifest): Manifest {
  const result = asJson(object);
  const dropEmpty = (parent, ...keys: string[]) =>
    keys.filter((key) => Object.keys(parent[key] ?? {}).length === 0).forEach((key) => delete parent[key]);
  dropEmpty(result.metadata, 'labels', 'annotations', 'ownerReferences', 'finalizers');
  if (result.kind === Secrets.kind) {
    for (const [key, text] of Object.entries<string>(result.stringData ?? {}))
      (result.data ??= {})[key] = Buffer.from(text).toString('base64');
    delete result.stringData;
    result.type ??= 'Opaque';
  }
  if ([Secrets.kind, ConfigMaps.kind].includes(result.kind)) dropEmpty(result, 'data', 'binaryData');
  return result;
}

function validate(object: Manifest, before?: Manifest): void {
  const { kind, metadata, data, binaryData } = object;
  const isRbac = object.apiVersion.startsWith('rbac.');
  if (!isRbac && !/^[a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?$/.test(metadata.name))
    throw invalid(object, 'metadata.name: a lowercase RFC 1123 subdomain is needed');
  if (Object.values(metadata.labels ?? {}).some((value) => !/^(\w([-.\w]{0,61}\w)?)?$/.test(value)))
    throw invalid(object, 'metadata.labels: Invalid value');
  if (sizeOf(metadata.annotations) > MIB / 4) throw invalid(object, 'metadata.annotations: Too long');
  if (metadata.ownerReferences?.some(({ uid }) => !uid))
    throw invalid(object, 'metadata.ownerReferences.uid: must not be empty');
  if (![Secrets.kind, ConfigMaps.kind].includes(kind)) return;
  if (sizeOf(data, kind === Secrets.kind ? 'base64' : undefined) + sizeOf(binaryData, 'base64') > MIB)
    throw invalid(object, `data: Too long: may not be more than ${MIB} bytes`);
  if (before?.immutable && !isDeepStrictEqual([before.data, true], [data, object.immutable]))
    throw invalid(object, 'data: Forbidden: field is immutable when `immutable` is set');
  if (before && before.type !== object.type) throw invalid(object, 'type: field is immutable');
}

const hasGeneration = ({ crd, apiVersion, kind }: Resource) =>
  Boolean(crd) || kind === Crds.kind || /^(apps|batch)\//.test(apiVersion);

function firstStatus({ kind, spec }: Manifest) {
  if (kind === Pods.kind) return { phase: 'Pending' };
  if (kind === Namespaces.kind) return { phase: 'Active' };
  if (kind !== Crds.kind) return undefined;
  return {
    conditions: ['NamesAccepted', 'Established'].map((type) => ({ type, status: 'True' })),
    storedVersions: spec.versions.filter(({ storage }) => storage).map(({ name }) => name),
  };
}

export function create({ store, actor, resource, dryRun }: Writer, given: Manifest): Manifest {
  const { generateName, namespace, resourceVersion } = given.metadata;
  const uid = hash('md5', `${store.version}`).replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
  const name = given.metadata.name || `${generateName?.slice(0, 58)}${uid.slice(0, 5)}`;
  if (resource.crd?.metadata.deletionTimestamp)
    throw new ApiError(403, 'create not allowed while custom resource definition is terminating');
  const home = namespace && store.get(Namespaces, namespace);
  if (namespace && !home) throw notFound(Namespaces, namespace);
  if (home?.metadata.deletionTimestamp)
    throw new ApiError(403, `unable to create new content in namespace ${namespace}: it is being terminated`);
  const object = normalised({
    ...given,
    metadata: {
      ...{ ...given.metadata, name, uid, creationTimestamp: store.timestamp(), deletionTimestamp: undefined },
      generation: hasGeneration(resource) ? 1 : undefined,
    },
    ...(resource.hasStatus && { status: firstStatus(given) }),
  });
  validate(object);
  if (resourceVersion) throw new ApiError(500, 'resourceVersion should not be set on objects to be created');
  if (store.get(resource, name, namespace))
    throw new ApiError(409, `${resource.plural} "${name}" already exists`);
  return dryRun ? object : store.commit(actor, undefined, object);
}

export function checkPreconditions(live: Manifest, { uid, resourceVersion }: Partial<Manifest['metadata']>) {
  if (uid && uid !== live.metadata.uid) throw conflict(live, 'Precondition failed: the UID differs');
  if (resourceVersion && resourceVersion !== live.metadata.resourceVersion)
    throw conflict(live, 'the object has been modified; please apply your changes to the latest version');
}

// The garbage collector empties these before it lets them go.
const isContainer = ({ kind }: Manifest) => kind === Namespaces.kind || kind === Crds.kind;

export function update(writer: Writer, live: Manifest, given: Manifest, subresource?: string): Manifest {
  const { store, actor, resource, dryRun } = writer;
  checkPreconditions(live, { resourceVersion: given.metadata.resourceVersion });
  const { uid, resourceVersion, generation, creationTimestamp, deletionTimestamp } = live.metadata;
  if (given.metadata.uid && given.metadata.uid !== uid)
    throw invalid(live, 'metadata.uid: field is immutable');
  const fixed = { uid, resourceVersion, generation, creationTimestamp, deletionTimestamp };
  const object = normalised(
    subresource
      ? { ...live, status: given.status }
      : {
          ...{ ...given, apiVersion: live.apiVersion, metadata: { ...given.metadata, ...fixed } },
          ...(resource.hasStatus && { status: live.status }),
        },
  );
  validate(object, live);
  if (isDeepStrictEqual(object, live)) return live;
  const content = (of: Manifest) => ({ ...of, metadata: null, ...(resource.hasStatus && { status: null }) });
  if (generation && !isDeepStrictEqual(content(object), content(live))) object.metadata.generation++;
  if (dryRun) return object;
  const goes = deletionTimestamp && !object.metadata.finalizers && !isContainer(live);
  return store.commit(actor, live, goes ? undefined : object) ?? object;
}

export function remove({ store, actor, dryRun }: Omit<Writer, 'resource'>, live: Manifest): void {
  const { finalizers, deletionTimestamp, generation } = live.metadata;
  if (dryRun || deletionTimestamp) return;
  const marks = { deletionTimestamp: store.timestamp(), ...(generation && { generation: generation + 1 }) };
  const lingers = finalizers || isContainer(live);
  store.commit(actor, live, lingers ? { ...live, metadata: { ...live.metadata, ...marks } } : undefined);
}
