import { withPackageServer } from '../../catalog/packageServer.ts';
import { KubeClient } from '../../kube/client.ts';
import { expectOk } from '../../kube/transport.ts';
import { Observer } from '../../observer/observer.ts';
import {
  AUTH_PATHS,
  catalogsOver,
  iconUrl,
  KUBERNETES_PATH,
  SESSION_PATH,
  WATCH_PATH,
  type Session,
} from '../../server/protocol.ts';
import { watchOverSocket } from './watchSocket.ts';

export const fetchSession = async () => (await (await expectOk(fetch(SESSION_PATH))).json()) as Session;

async function postAndReload(path: string, body: object): Promise<void> {
  await expectOk(
    fetch(path, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(body),
    }),
  );
  location.reload();
}

export const logInWithToken = (token: string) => postAndReload(AUTH_PATHS.token, { token });

export const logOut = () => postAndReload(AUTH_PATHS.logout, {});

/** The part of the Host that our own server answers. */
export function createBackend() {
  const client = new KubeClient((path, request) => fetch(KUBERNETES_PATH + path, request));
  const watch = watchOverSocket(() => new WebSocket(location.origin.replace(/^http/, 'ws') + WATCH_PATH));
  const observer = new Observer(client, watch, { isIdle: () => document.hidden });
  return {
    client,
    observer,
    store: observer.store,
    catalogs: withPackageServer(client, { ...catalogsOver((url) => expectOk(fetch(url))), iconUrl }),
  };
}
