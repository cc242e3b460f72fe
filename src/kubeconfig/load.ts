import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve, sep } from 'node:path';
import { decodeBuffer } from 'encoding-sniffer';
import { YAMLException } from 'js-yaml';
import { ZodError } from 'zod';
import { messageOf } from '../kube/transport.ts';
import { yamlDocuments } from '../text/documents.ts';
import { kubeconfigFile, type ClusterEntry, type KubeconfigFile, type UserEntry } from './schema.ts';

const SERVICE_ACCOUNT = '/var/run/secrets/kubernetes.io/serviceaccount';
const POD_CONTEXT = 'in-cluster';

export interface KubeconfigChoice {
  kubeconfig?: string;
  context?: string;
}

export interface KubeContext {
  name: string;
  namespace?: string;
  cluster: ClusterEntry & { server: string };
  user: UserEntry;
}

/**
 * Follows kubectl, where client-node's loader does not: missing files in KUBECONFIG are passed over,
 * and the first file to define a name or the current context wins.
 */
export function loadContext(choice: KubeconfigChoice, env: NodeJS.ProcessEnv = process.env): KubeContext {
  const candidates = candidateFiles(choice, env);
  const paths = candidates.filter((path) => existsSync(path));
  if (paths.length === 0) return podContext(choice, env, candidates);
  const files = paths.map(readKubeconfig);
  const where = paths.join(delimiter);
  const contexts = files.flatMap((file) => file.contexts ?? []);
  const name = choice.context ?? files.map((file) => file['current-context']).find(Boolean);
  const context = contexts.find((entry) => entry.name === name)?.context;
  if (!name || !context) {
    const problem = name ? `has no context "${name}"` : 'sets no current context';
    const names = [...new Set(contexts.map((entry) => entry.name))];
    const next =
      names.length > 0 ? `pass --context with one of ${names.join(', ')}` : 'log in to a cluster first';
    throw new Error(`The kubeconfig ${where} ${problem}; ${next}.`);
  }
  const cluster = files
    .flatMap((file) => file.clusters ?? [])
    .find((entry) => entry.name === context.cluster)?.cluster;
  const server =
    cluster?.server && (cluster.server.includes('://') ? cluster.server : `https://${cluster.server}`);
  if (!server || !URL.canParse(server)) {
    throw new Error(
      `Context "${name}" in ${where} names no cluster with a valid server address; mend it, or pass another --context.`,
    );
  }
  const user =
    files.flatMap((file) => file.users ?? []).find((entry) => entry.name === context.user)?.user ?? {};
  return { name, namespace: context.namespace ?? undefined, cluster: { ...cluster, server }, user };
}

function candidateFiles({ kubeconfig }: KubeconfigChoice, env: NodeJS.ProcessEnv): string[] {
  const listed = env.KUBECONFIG?.split(delimiter).filter(Boolean) ?? [];
  return kubeconfig ? [kubeconfig] : listed.length > 0 ? listed : [join(homedir(), '.kube', 'config')];
}

/** The API server as a pod reaches it. */
export function inClusterServer({
  KUBERNETES_SERVICE_HOST: host,
  KUBERNETES_SERVICE_PORT: port,
}: NodeJS.ProcessEnv) {
  return host && port ? `https://${host.includes(':') ? `[${host}]` : host}:${port}` : undefined;
}

/** With no kubeconfig, kubectl in a pod uses that pod's ServiceAccount. */
function podContext(choice: KubeconfigChoice, env: NodeJS.ProcessEnv, tried: string[]): KubeContext {
  const server = inClusterServer(env);
  const tokenFile = `${SERVICE_ACCOUNT}/token`;
  if (
    server &&
    !choice.kubeconfig &&
    (choice.context ?? POD_CONTEXT) === POD_CONTEXT &&
    existsSync(tokenFile)
  ) {
    return {
      name: POD_CONTEXT,
      cluster: { server, 'certificate-authority': `${SERVICE_ACCOUNT}/ca.crt` },
      user: { tokenFile },
    };
  }
  throw new Error(
    `There is no kubeconfig at ${tried.join(' or ')}; pass --kubeconfig, set KUBECONFIG, or try "operator-hub sandbox", which needs no cluster.`,
  );
}

function readKubeconfig(path: string): KubeconfigFile {
  try {
    const text = decodeBuffer(readFileSync(path), { transportLayerEncodingLabel: 'utf-8' });
    const content = yamlDocuments(text).find(Boolean);
    return withAbsolutePaths(kubeconfigFile.parse(content ?? {}), dirname(path));
  } catch (cause) {
    throw new Error(
      `The kubeconfig ${path} cannot be read (${reasonOf(cause)}); mend it, or pass another --kubeconfig.`,
      { cause },
    );
  }
}

function reasonOf(error: unknown): string {
  // The parser's own message quotes the line, which may hold a token.
  if (error instanceof YAMLException) return `line ${(error.mark?.line ?? 0) + 1} is not valid YAML`;
  const issue = error instanceof ZodError ? error.issues[0] : undefined;
  return issue ? `${issue.path.join('.') || 'top level'}: ${issue.message}` : messageOf(error);
}

function withAbsolutePaths(file: KubeconfigFile, folder: string): KubeconfigFile {
  for (const { cluster } of file.clusters ?? []) {
    if (cluster?.['certificate-authority'])
      cluster['certificate-authority'] = resolve(folder, cluster['certificate-authority']);
  }
  for (const { user } of file.users ?? []) {
    for (const field of ['client-certificate', 'client-key', 'tokenFile'] as const) {
      if (user?.[field]) user[field] = resolve(folder, user[field]);
    }
    if (user?.exec?.command.includes(sep)) user.exec.command = resolve(folder, user.exec.command);
  }
  return file;
}
