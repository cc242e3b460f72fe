import { KubeClient } from '../../kube/client';
import { CollectionStore } from '../../kube/collectionStore';
import { expectOk } from '../../kube/transport';
import type { PackageSummary } from '../../olm/catalogSummary';
import {
  catalogUrl,
  iconUrl,
  KUBERNETES_PATH,
  SESSION_PATH,
  WATCH_PATH,
  type Session,
} from '../../server/protocol';
import { watchOverSocket } from './watchSocket';

const getJson = async <T>(url: string) => (await (await expectOk(fetch(url))).json()) as T;

export const fetchSession = () => getJson<Session>(SESSION_PATH);

/** The part of the Host that our own server answers. */
export const backend = {
  client: new KubeClient((path, request) => fetch(KUBERNETES_PATH + path, request)),
  store: new CollectionStore(
    watchOverSocket(() => new WebSocket(location.origin.replace(/^http/, 'ws') + WATCH_PATH)),
  ),
  fetchCatalog: (namespace?: string) => getJson<PackageSummary[]>(catalogUrl(namespace)),
  iconUrl,
};
