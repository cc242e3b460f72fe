import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { inClusterServer, type KubeconfigChoice } from '../../kubeconfig/load.ts';
import { startDeployedServer } from '../../server/deployed/deployedServer.ts';
import type { LoginSettings } from '../../server/deployed/login.ts';
import { untilInterrupted } from '../terminal.ts';

interface Options extends KubeconfigChoice {
  mode: 'plugin' | 'team';
  host?: string;
  port: number;
  operationsPort: number;
  apiServer?: string;
  apiCa?: string;
  tlsCert?: string;
  tlsKey?: string;
  clusterName: string;
  url?: string;
  oidcIssuer?: string;
  oidcClientId?: string;
  oidcScopes: string;
}

const MIN_SECRET_LENGTH = 32;

export async function server(options: Options): Promise<void> {
  const { tlsCert: cert, tlsKey: key } = options;
  if (options.kubeconfig ?? options.context) {
    throw new Error(
      'A kubeconfig\'s credentials are served on loopback only; leave out "server" to use them, or the kubeconfig to serve a team.',
    );
  }
  const apiServer = options.apiServer ?? inClusterServer(process.env);
  if (!apiServer?.startsWith('https://'))
    throw new Error("Outside a pod, pass the API server's https:// address as --api-server.");
  if (!cert !== !key) throw new Error('Pass both --tls-cert and --tls-key, or neither.');
  const interrupted = untilInterrupted();
  const stop = await startDeployedServer({
    ...options,
    apiServer,
    tls: cert && key ? { cert, key } : undefined,
    login: options.mode === 'team' ? loginSettings(options) : undefined,
    dist: fileURLToPath(new URL('..', import.meta.url)),
  });
  if (!interrupted.aborted) await once(interrupted, 'abort');
  await stop();
}

/** Secrets come from the environment, because a command line is visible to others. */
function loginSettings({
  clusterName,
  url = '',
  oidcIssuer,
  oidcClientId,
  oidcScopes,
}: Options): LoginSettings {
  const { OPERATOR_HUB_SESSION_SECRET: sessionSecret = '', OPERATOR_HUB_OIDC_CLIENT_SECRET: clientSecret } =
    process.env;
  if (sessionSecret.length < MIN_SECRET_LENGTH) {
    throw new Error(
      `Set OPERATOR_HUB_SESSION_SECRET to ${MIN_SECRET_LENGTH} or more random characters, the same for every replica.`,
    );
  }
  if (!oidcIssuer) return { sessionSecret, clusterName };
  if (!oidcClientId || !URL.canParse(url) || !URL.canParse(oidcIssuer)) {
    throw new Error('OIDC needs --oidc-issuer and --url as full URLs, and --oidc-client-id.');
  }
  const oidc = {
    issuer: new URL(oidcIssuer),
    url: new URL(url),
    clientId: oidcClientId,
    clientSecret,
    scopes: oidcScopes,
  };
  return { sessionSecret, clusterName, oidc };
}
