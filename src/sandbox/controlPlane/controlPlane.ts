import { join } from 'node:path';
import getPort from 'get-port';
import { expectOk } from '../../kube/transport.ts';
import { connect } from '../../kubeconfig/connect.ts';
import { retryUntil } from '../retry.ts';
import type { Binaries } from './binaries.ts';
import { writeCredentials } from './credentials.ts';
import { startPodNetwork } from './podNetwork.ts';
import type { Programs } from './programs.ts';

const HOST = '127.0.0.1';

export type ControlPlane = Awaited<ReturnType<typeof startControlPlane>>;

export async function startControlPlane(
  binaries: Binaries,
  folder: string,
  programs: Programs,
  signal: AbortSignal,
) {
  const freePort = () => getPort({ host: HOST });
  const [apiPort, etcdPort, peerPort] = await Promise.all([freePort(), freePort(), freePort()]);
  const etcd = `http://${HOST}:${etcdPort}`;
  const peer = `http://${HOST}:${peerPort}`;
  const { files, serving, frontProxy } = await writeCredentials(folder, `https://${HOST}:${apiPort}`);
  signal.throwIfAborted();

  programs.start(binaries.etcd, {
    'data-dir': join(folder, 'etcd'),
    'listen-client-urls': etcd,
    'advertise-client-urls': etcd,
    'listen-peer-urls': peer,
    'initial-advertise-peer-urls': peer,
    'initial-cluster': `default=${peer}`,
    'heartbeat-interval': 20,
    'election-timeout': 100,
    'unsafe-no-fsync': true,
  });
  programs.start(
    binaries['kube-apiserver'],
    {
      'etcd-servers': etcd,
      'bind-address': HOST,
      'advertise-address': HOST,
      'secure-port': apiPort,
      'tls-cert-file': files.servingCert,
      'tls-private-key-file': files.servingKey,
      'token-auth-file': files.tokens,
      'authorization-mode': 'RBAC',
      'service-account-issuer': 'https://kubernetes.default.svc',
      'service-account-key-file': files.serviceAccountKey,
      'service-account-signing-key-file': files.serviceAccountKey,
      'service-cluster-ip-range': '10.96.0.0/16',
      'endpoint-reconciler-type': 'none',
      'allow-privileged': true,
      // etcd 3.4 cannot serve streamed lists: watches with no resourceVersion would time out.
      'feature-gates': 'WatchList=false',
      'proxy-client-cert-file': files.frontProxyCert,
      'proxy-client-key-file': files.frontProxyKey,
      'requestheader-client-ca-file': files.frontProxyCert,
      'requestheader-allowed-names': 'front-proxy',
      'requestheader-username-headers': 'X-Remote-User',
      'requestheader-group-headers': 'X-Remote-Group',
      'requestheader-extra-headers-prefix': 'X-Remote-Extra-',
    },
    { HTTPS_PROXY: await startPodNetwork(signal), NO_PROXY: '', no_proxy: '' },
  );
  const connection = await connect({ kubeconfig: files.kubeconfig });
  await retryUntil('The API server', signal, async () =>
    (await expectOk(connection.client.transport('/readyz', { signal }))).text(),
  );

  // The garbage collector looks for new kinds only every 30 s, so this starts after OLM's CRDs exist.
  const startControllers = () =>
    programs.start(binaries['kube-controller-manager'], {
      kubeconfig: files.kubeconfig,
      'secure-port': 0,
      'leader-elect': false,
      'root-ca-file': files.servingCert,
      'service-account-private-key-file': files.serviceAccountKey,
      'kube-api-qps': 500,
      'kube-api-burst': 1000,
    });
  return { connection, kubeconfig: files.kubeconfig, serving, frontProxy, startControllers };
}
