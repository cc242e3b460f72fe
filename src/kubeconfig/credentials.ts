import { readFileSync } from 'node:fs';
import type { Agent, OutgoingHttpHeaders } from 'node:http';
import type { RequestOptions } from 'node:https';
import { KubeConfig } from '@kubernetes/client-node/dist/config.js';
import { getProxyForUrl } from 'proxy-from-env';
import { runExecPlugin } from './execPlugin.ts';
import type { KubeContext } from './load.ts';
import type { UserEntry } from './schema.ts';

export interface Credentials {
  agent: Agent;
  headers: OutgoingHttpHeaders;
}

const base64 = (text: string | undefined) => text && Buffer.from(text).toString('base64');

export async function credentialsOf({ cluster, user }: KubeContext): Promise<Credentials> {
  const fromPlugin = user.exec && !user.token ? await runExecPlugin(user.exec, cluster) : {};
  const fromFile = user.tokenFile ? readFileSync(user.tokenFile, 'utf8').trim() : undefined;
  const plainHttp = cluster.server.startsWith('http:');
  const config = new KubeConfig();
  config.loadFromClusterAndUser(
    {
      name: 'cluster',
      server: cluster.server,
      caFile: cluster['certificate-authority'] ?? undefined,
      caData: cluster['certificate-authority-data'] ?? undefined,
      // client-node accepts an http:// server, such as `kubectl proxy`, only with this set.
      skipTLSVerify: plainHttp || cluster['insecure-skip-tls-verify'] === true,
      tlsServerName: cluster['tls-server-name'] ?? undefined,
      proxyUrl: cluster['proxy-url'] || proxyFromEnvironment(cluster.server),
    },
    {
      name: 'user',
      token: fromPlugin.token ?? fromFile ?? user.token ?? undefined,
      certFile: user['client-certificate'] ?? undefined,
      keyFile: user['client-key'] ?? undefined,
      certData: user['client-certificate-data'] ?? base64(fromPlugin.clientCertificateData),
      keyData: user['client-key-data'] ?? base64(fromPlugin.clientKeyData),
      authProvider: user['auth-provider'],
    },
  );
  const options: RequestOptions = {};
  await config.applyToHTTPSOptions(options);
  // client-node makes an agent that closes each connection.
  const agent = Object.assign(options.agent as Agent, { keepAlive: true });
  const basic = user.username && {
    Authorization: `Basic ${base64(`${user.username}:${user.password ?? ''}`) ?? ''}`,
  };
  return {
    agent,
    headers: { ...basic, ...(options.headers as OutgoingHttpHeaders), ...impersonation(user) },
  };
}

/** Like kubectl, never for loopback. */
function proxyFromEnvironment(server: string): string | undefined {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(server).hostname)
    ? undefined
    : getProxyForUrl(server) || undefined;
}

function impersonation(user: UserEntry): OutgoingHttpHeaders {
  const extra = Object.entries(user['as-user-extra'] ?? {}).map(
    ([key, values]) => [`Impersonate-Extra-${encodeURIComponent(key)}`, values] as const,
  );
  return {
    ...(user.as && { 'Impersonate-User': user.as }),
    ...(user['as-uid'] && { 'Impersonate-Uid': user['as-uid'] }),
    ...(user['as-groups'] && { 'Impersonate-Group': user['as-groups'] }),
    ...Object.fromEntries(extra),
  };
}
