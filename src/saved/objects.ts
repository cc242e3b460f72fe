import { Deployments, Jobs, Pods, Secrets } from '../kube/kinds.ts';
import type { KubeObject } from '../kube/objects.ts';
import { kindKey } from '../kube/snapshot.ts';
import { isCopied } from '../olm/classic/csv.ts';
import { CatalogSources, Csvs, InstallPlans, PackageManifests, Subscriptions } from '../olm/kinds.ts';
import type { Csv, InstallPlan } from '../olm/types.ts';
import { ClusterCatalogs, ClusterExtensions } from '../olm/v1/types.ts';
import { placeOf } from '../review/evidence.ts';
import { fieldOf, textAt } from '../text/json.ts';
import { t } from '../text/translate.ts';

type Shape = 'text' | 'object' | 'list';

// What the checks take for granted. `?` marks a field that may be absent.
const SHAPES: Record<string, Record<string, Shape> | undefined> = {
  [kindKey(Subscriptions)]: {
    'spec.name': 'text',
    'spec.source': 'text',
    'spec.sourceNamespace': 'text',
    'status.conditions?': 'list',
  },
  [kindKey(InstallPlans)]: {
    spec: 'object',
    'spec.clusterServiceVersionNames?': 'list',
    'status.plan?': 'list',
    'status.conditions?': 'list',
  },
  [kindKey(Csvs)]: { spec: 'object', 'status.conditions?': 'list', 'status.requirementStatus?': 'list' },
  [kindKey(CatalogSources)]: { spec: 'object' },
  [kindKey(PackageManifests)]: { 'status.channels?': 'list' },
  [kindKey(Deployments)]: { spec: 'object', 'status.conditions?': 'list' },
  [kindKey(ClusterExtensions)]: { 'spec.source': 'object', 'status.conditions?': 'list' },
  [kindKey(ClusterCatalogs)]: { 'spec.source': 'object', 'status.conditions?': 'list' },
  [kindKey(Jobs)]: { spec: 'object' },
  [kindKey(Pods)]: { 'spec.containers': 'list', 'status.containerStatuses?': 'list' },
};

const shapeOf = (value: unknown) =>
  typeof value === 'string' ? 'text' : Array.isArray(value) ? 'list' : typeof value;

function expectWhole(object: KubeObject): KubeObject {
  for (const [rule, shape] of Object.entries(SHAPES[kindKey(object)] ?? {})) {
    const field = rule.replace('?', '');
    const value = fieldOf(object, ...field.split('.'));
    if (shapeOf(value) === shape || (value === undefined && rule !== field)) continue;
    throw new Error(
      t('{{object}} has no valid {{field}}; the file is truncated or was edited', {
        object: `${object.kind} ${placeOf(object)}`,
        field,
      }),
    );
  }
  if (object.kind === InstallPlans.kind) {
    const plan = object as InstallPlan;
    plan.spec = { ...{ clusterServiceVersionNames: [] }, ...plan.spec };
  }
  return object;
}

/** The Kubernetes objects of one document, which may be a List. One that is something else has none. */
export function objectsIn(
  document: unknown,
  inherited?: { apiVersion?: string; kind?: string },
): KubeObject[] {
  if (Array.isArray(document)) return document.flatMap((item) => objectsIn(item));
  const apiVersion = textAt(document, 'apiVersion') ?? inherited?.apiVersion;
  const kind = textAt(document, 'kind') ?? inherited?.kind;
  const items = fieldOf(document, 'items');
  if (apiVersion === undefined) return [];
  // kubectl writes the keys in alphabetical order, so `kind` comes after all the items.
  if (kind === undefined) throw new Error(t('a document ends before its "kind"; the file is truncated'));
  if (kind.endsWith('List') && (Array.isArray(items) || !textAt(document, 'metadata', 'name'))) {
    // The API server leaves the kind out of the items of its own lists.
    const ofItems = kind === 'List' ? undefined : { apiVersion, kind: kind.slice(0, -'List'.length) };
    return (Array.isArray(items) ? items : []).flatMap((item) => objectsIn(item, ofItems));
  }
  if (!textAt(document, 'metadata', 'name')) {
    if (!SHAPES[kindKey({ apiVersion, kind })]) return [];
    throw new Error(t('a {{kind}} has no name; the file is truncated or was edited', { kind }));
  }
  const object = Object.assign(document as KubeObject, { apiVersion, kind });
  return kind === Secrets.kind || (kind === Csvs.kind && isCopied(object as Csv))
    ? []
    : [expectWhole(object)];
}

// Not every timestamp is in the past: a CSV says when its certificates will be renewed.
const PAST_TIME = /^(creationTimestamp|last\w+|\w*[sS]tart(edAt|Time)|finishedAt|completionTime|eventTime)$/;

/** A file has no clock, so its newest timestamp stands for now. */
export function newestTime(objects: KubeObject[]): number {
  let newest = '';
  function visit(value: unknown, key: string): void {
    if (typeof value === 'string') {
      if (
        value > newest &&
        value.length >= 20 &&
        value.endsWith('Z') &&
        PAST_TIME.test(key) &&
        !Number.isNaN(Date.parse(value))
      )
        newest = value;
    } else if (typeof value === 'object' && value) {
      for (const [name, child] of Object.entries(value)) visit(child, name);
    }
  }
  for (const object of objects) {
    visit(object.metadata.creationTimestamp, 'creationTimestamp');
    visit(fieldOf(object, 'lastTimestamp'), 'lastTimestamp');
    // A pod's deletionTimestamp is the end of its grace period.
    if (object.kind !== Pods.kind) visit(object.metadata.deletionTimestamp, 'lastTimestamp');
    if (object.kind !== PackageManifests.kind) visit(fieldOf(object, 'status'), 'status');
  }
  return Date.parse(newest) || 0;
}
