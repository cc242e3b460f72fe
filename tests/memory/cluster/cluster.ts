import { setMaxListeners } from 'node:events';
import { KubeClient } from '../../../src/kube/client.ts';
import { Crds, headerOf, Namespaces, type Kind } from '../../../src/kube/kinds.ts';
import type { Manifest } from '../../../src/kube/objects.ts';
import { pause } from '../../../src/kube/pause.ts';
import { ignoring, type Transport } from '../../../src/kube/transport.ts';
import { CatalogSources, OperatorGroups, PackageManifests } from '../../../src/olm/kinds.ts';
import { CLUSTER, Consoles, OperatorHubs } from '../../../src/olm/openshift/settings.ts';
import { ClusterCatalogs, ClusterExtensions } from '../../../src/olm/v1/types.ts';
import { invent, inventedFile, type Invention } from '../../../src/sandbox/catalog/invent.ts';
import { loadCatalog } from '../../../src/sandbox/catalog/load.ts';
import { startKubelet } from '../../../src/sandbox/kubelet/kubelet.ts';
import { startController } from '../../../src/sandbox/olm/controller.ts';
import { crdFor, OLM_CRDS } from '../../../src/sandbox/olm/crds.ts';
import { packageApi } from '../../../src/sandbox/olm/packageApi.ts';
import { CATALOG_ADDRESS, GLOBAL_NAMESPACE, isServed } from '../../../src/sandbox/olm/world.ts';
import { CATALOG_IMAGE } from '../../../src/sandbox/v1/catalogd.ts';
import { startV1Controller } from '../../../src/sandbox/v1/standIn.ts';
import { answer, KUBERNETES_VERSION, type Call, type User } from './api.ts';
import { onFakeClock, seeded } from './clock.ts';
import { collectGarbage } from './garbage.ts';
import { Store } from './store.ts';
import { transportTo } from './wire.ts';
import { runWorkloads } from './workloads.ts';

export interface ClusterOptions {
  operators?: Invention[];
  /** Decides how long each request and each controller takes. */
  seed?: number;
  /** Also play OLM v1. */
  v1?: boolean;
  /** Also hold OpenShift's Console and OperatorHub. */
  openShift?: boolean;
  /** Start from what another cluster saved. */
  from?: Saved;
  /** Objects of a recorded cluster, which keep their UIDs and statuses. */
  recorded?: Manifest[];
}

export interface Saved {
  objects: Manifest[];
  now: number;
}

export type Cluster = Awaited<ReturnType<typeof startCluster>>;

const QUIET_MS = 2000;
const CATALOGD = /\/services\/https:catalogd-service:443\/proxy\/catalogs\/[^/]+\/api\/v1\/all$/;

const packages = new WeakMap<Invention, ReturnType<typeof readPackage>>();

async function readPackage(invention: Invention) {
  const { catalog, skipped } = await loadCatalog([inventedFile(invention)]);
  if (skipped.length > 0) throw new Error(skipped[0].reason);
  return {
    pkg: catalog.get(invention.name),
    text: invent(invention)
      .map((document) => `${JSON.stringify(document)}\n`)
      .join(''),
  };
}

async function furnish(client: KubeClient, { v1, openShift }: ClusterOptions): Promise<void> {
  const add = (kind: Kind, name: string, namespace?: string, spec?: object) =>
    client.create(kind, { ...headerOf(kind, name, namespace), spec }).catch(ignoring(409));
  const more = [
    ...(v1 ? [ClusterCatalogs, ClusterExtensions] : []),
    ...(openShift ? [Consoles, OperatorHubs] : []),
  ];
  for (const crd of [...OLM_CRDS, ...more.map((kind) => crdFor(kind, [], {}))])
    await client.create(Crds, crd);
  for (const name of ['default', GLOBAL_NAMESPACE, 'operators']) await add(Namespaces, name);
  await add(OperatorGroups, 'global-operators', 'operators', {});
  await add(CatalogSources, 'demo', GLOBAL_NAMESPACE, { sourceType: 'grpc', address: CATALOG_ADDRESS });
  if (v1)
    await add(ClusterCatalogs, 'demo', undefined, {
      source: { type: 'Image', image: { ref: CATALOG_IMAGE } },
    });
  if (openShift) for (const kind of [Consoles, OperatorHubs]) await add(kind, CLUSTER, undefined, {});
}

async function startCluster(options: ClusterOptions, signal: AbortSignal) {
  const { operators = [], seed = 0, from } = options;
  const random = seeded(seed);
  const upTo = (ms: number) => () => 1 + Math.floor(random() * ms);
  const store = new Store(from?.objects ?? options.recorded);
  const [catalog, texts] = [new Map(), new Map()];
  /** What the stand-ins failed at more than in passing. */
  const complaints: string[] = [];
  const report = (line: string) => complaints.push(line);

  async function offer(invention: Invention): Promise<void> {
    const { pkg, text } = await packages.getOrInsertComputed(invention, readPackage);
    catalog.set(invention.name, pkg);
    texts.set(invention.name, text);
  }
  const answerForPackages = packageApi(catalog, () =>
    store.list(CatalogSources).filter((source) => isServed(source) && source.status),
  );
  const route = (user: User) => (call: Call) => {
    if (call.apiVersion === PackageManifests.apiVersion)
      return answerForPackages(call.url, call.method)[1].toString();
    return CATALOGD.test(call.url.pathname) ? [...texts.values()].join('') : answer(store, user, call);
  };
  const direct = (actor: string) => new KubeClient(transportTo(route({ actor }), upTo(150)));

  function afterChanges(round: (store: Store) => void, lagMs: () => number): void {
    let due;
    const schedule = () => (due ??= setTimeout(() => ((due = undefined), round(store)), lagMs()));
    store.listeners.add(schedule);
    schedule();
  }

  let olm: AbortController;
  function startOlm(): void {
    olm = new AbortController();
    const running = AbortSignal.any([signal, olm.signal]);
    setMaxListeners(0, running);
    const client = direct('OLM');
    startController({ client, catalog, kubernetesVersion: KUBERNETES_VERSION }, report, running);
    if (options.v1) startV1Controller({ client, catalog }, report, running);
  }

  /** Waits until no controller has anything left to do. */
  async function settle(): Promise<void> {
    for (let version; version !== store.version; await pause(QUIET_MS)) version = store.version;
  }

  const user = direct('user');
  for (const invention of operators) await offer(invention);
  if (!from) await furnish(user, options);
  afterChanges(collectGarbage, upTo(300));
  afterChanges(runWorkloads, upTo(100));
  startKubelet(direct('kubelet'), catalog, report, signal);
  startOlm();
  await settle();

  return {
    ...{ store, complaints, random, settle, startOlm },
    /** Someone with kubectl, whose requests take no time. */
    user,
    stopOlm: () => olm.abort(),
    save: (): Saved => ({ objects: store.all(), now: Date.now() }),

    /** Each request takes a while, so controllers and other clients get in between. */
    connect(who: User): Transport {
      const [send, latency] = [transportTo(route(who), upTo(30)), upTo(30)];
      return (path, request) => pause(latency()).then(() => send(path, request));
    },

    /** Replaces a package in the catalog, as a new catalog image would. */
    async publish(invention: Invention): Promise<void> {
      await offer(invention);
      const metadata = { annotations: { published: String(store.version) } };
      for (const kind of [CatalogSources, ClusterCatalogs])
        for (const source of store.list(kind)) await user.patch(kind, source, { metadata });
    },
  };
}

/** Runs `use` against a cluster in memory, on a fake clock. */
export function withCluster<T>(options: ClusterOptions, use: (cluster: Cluster) => Promise<T>): Promise<T> {
  const ending = new AbortController();
  return onFakeClock(async () => {
    try {
      return await use(await startCluster(options, ending.signal));
    } finally {
      ending.abort();
    }
  }, options.from?.now);
}
