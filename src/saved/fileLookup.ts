import { ApiServices, clusterKind, Crds, groupOf, namespacedKind, Nodes } from '../kube/kinds.ts';
import { LOG_LINES, type LogRequest, type Lookup } from '../kube/lookup.ts';
import { nameOf, namespaceOf, type KubeObject } from '../kube/objects.ts';
import type { Query } from '../kube/query.ts';
import { kindKey, type Snapshot } from '../kube/snapshot.ts';
import { ApiError } from '../kube/transport.ts';
import { Csvs, PackageManifests } from '../olm/kinds.ts';
import { isRemovedBy } from '../olm/openshift/compatibility.ts';
import { groupBy } from '../text/groupBy.ts';
import { textAt } from '../text/json.ts';
import { t } from '../text/translate.ts';

/** It counts as a refusal, since neither says that the thing is missing. */
export class NotInFile extends ApiError {
  constructor() {
    super(403, t('This is not in the file.'));
  }
}

export type ReadLog = (request: LogRequest) => Promise<string | undefined>;

const OLDEST_SUPPORTED = '1.27';

/** Lists ignore selectors. */
export function fileLookup(snapshot: Snapshot, objects: KubeObject[], readLog: ReadLog): Lookup {
  // Two catalogs of one namespace can hold a package of the same name, which a Snapshot cannot.
  const manifests = groupBy(
    objects.filter(({ kind }) => kind === PackageManifests.kind),
    nameOf,
  );
  const samples = new Map(objects.map((object) => [kindKey(object), object]));
  const groups = new Set([
    ...snapshot.list(Crds).map((crd) => nameOf(crd).slice(nameOf(crd).indexOf('.') + 1)),
    ...snapshot.list(ApiServices).map((api) => nameOf(api).slice(nameOf(api).indexOf('.') + 1)),
    ...[...samples.values()].map(groupOf),
  ]);

  function list<T extends KubeObject>({ kind, namespace, name }: Query<T>): T[] {
    const where = kind.namespaced ? namespace : undefined;
    if (kind.kind === PackageManifests.kind && manifests.size > 0)
      return (name ? (manifests.get(name) ?? []) : [...manifests.values()].flat()) as T[];
    const found = name ? ([snapshot.get(kind, name, where) ?? []].flat() as T[]) : snapshot.list(kind, where);
    if (found.length === 0 && !snapshot.sees(kind, where)) throw new NotInFile();
    return found;
  }

  return {
    list: (query) => Promise.resolve(query).then(list),
    find: (kind, name, namespace) =>
      Promise.resolve(snapshot.get(kind, name, kind.namespaced ? namespace : undefined)),
    kindOf(apiVersion, kind) {
      const sample = samples.get(kindKey({ apiVersion, kind }));
      return Promise.resolve(
        sample && (namespaceOf(sample) ? namespacedKind : clusterKind)(apiVersion, kind),
      );
    },
    serves(apiVersion, kind) {
      const group = groupOf({ apiVersion });
      const isAddOn = group.includes('.') && !/(^|\.)(k8s|openshift)\.io$/.test(group);
      return Promise.resolve(
        isAddOn
          ? groups.has(group) || !snapshot.sees(Crds)
          : !isRemovedBy(versionIn(snapshot) ?? OLDEST_SUPPORTED, apiVersion, kind),
      );
    },
    servedApis: () => Promise.resolve(snapshot.servedApis ?? null),
    kubernetesVersion: () => Promise.resolve(versionIn(snapshot)),
    async log(request) {
      const log = await readLog(request);
      if (log === undefined) throw new NotInFile();
      return log.trimEnd().split('\n').slice(-LOG_LINES).join('\n');
    },
  };
}

/** OLM writes the server's version into the CSVs that ask for one. Nodes may lag behind it, so they come second. */
function versionIn(snapshot: Snapshot): string | undefined {
  const messages = snapshot
    .list(Csvs)
    .flatMap(({ status }) => status?.requirementStatus ?? [])
    .map(({ message }) => message);
  return (
    /server version \((v?\d[^)]*)\)/.exec(messages.join())?.[1] ??
    textAt(snapshot.list(Nodes)[0], 'status', 'nodeInfo', 'kubeletVersion')
  );
}
