import { readFileSync } from 'node:fs';
import type { Agent, OutgoingHttpHeaders } from 'node:http';
import type { RequestOptions } from 'node:https';
import { KubeConfig } from '@kubernetes/client-node/dist/config.js';
import { agentFor } from './agent.ts';
import { runExecPlugin } from './execPlugin.ts';
import type { KubeContext } from './load.ts';
import { proxyFromEnvironment } from './proxy.ts';
import type { UserEntry } from './schema.ts';
import { systemCas } from './systemCas.ts';

export interface Credentials {
  agent: Agent;
  headers: OutgoingHttpHeaders;
}

const base64 = (text: string | undefined) => text && Buffer.from(text).toString('base64');

export async function credentialsOf(
  { cluster, user }: KubeContext,
  signal?: AbortSignal,
): Promise<Credentials> {
  const fromPlugin = user.exec && !user.token ? await runExecPlugin(user.exec, cluster, signal) : {};
  const fromFile = user.tokenFile ? readFileSync(user.tokenFile, 'utf8').trim() : undefined;
  const plainHttp = cluster.server.startsWith('http:');
  const skipTLSVerify = plainHttp || cluster['insecure-skip-tls-verify'] === true;
  const needsCa = !skipTLSVerify && !cluster['certificate-authority'];
  const config = new KubeConfig();
  config.loadFromClusterAndUser(
    {
      name: 'cluster',
      server: cluster.server,
      caFile: cluster['certificate-authority'] ?? undefined,
      caData: cluster['certificate-authority-data'] || (needsCa ? base64(systemCas()) : undefined),
      // client-node accepts an http:// server, such as `kubectl proxy`, only with this set.
      skipTLSVerify,
      tlsServerName: cluster['tls-server-name'] ?? undefined,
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
  const basic = user.username && {
    Authorization: `Basic ${base64(`${user.username}:${user.password ?? ''}`) ?? ''}`,
  };
  return {
    agent: agentFor(plainHttp ? undefined : options, proxyOf(cluster)),
    headers: { ...basic, ...(options.headers as OutgoingHttpHeaders), ...impersonation(user) },
  };
}

function proxyOf(cluster: KubeContext['cluster']): string | undefined {
  const proxy = cluster['proxy-url'] || proxyFromEnvironment(cluster.server, process.env);
  // The address is not quoted, because it may hold a password.
  if (proxy && !/^(https?|socks5h?):$/.test(URL.parse(proxy)?.protocol ?? ''))
    throw new Error('its proxy-url, HTTPS_PROXY or HTTP_PROXY is not an http://, https:// or socks5:// URL');
  return proxy;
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
