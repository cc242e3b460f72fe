import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { isatty } from 'node:tty';
import { z } from 'zod';
import { jsonOrUndefined } from '../text/json.ts';
import type { ClusterEntry, ExecEntry } from './schema.ts';

const credential = z.object({
  status: z.object({
    token: z.string().optional(),
    clientCertificateData: z.string().optional(),
    clientKeyData: z.string().optional(),
  }),
});

/**
 * Runs a credential plugin as kubectl does. client-node gives it no KUBERNETES_EXEC_INFO and hides its
 * prompts, so a device-code login would hang unseen.
 */
export async function runExecPlugin(exec: ExecEntry, cluster: ClusterEntry, signal?: AbortSignal) {
  const interactive = exec.interactiveMode !== 'Never' && isatty(0);
  const info = {
    apiVersion: exec.apiVersion,
    kind: 'ExecCredential',
    spec: {
      interactive,
      cluster: exec.provideClusterInfo ? clusterInfo(cluster) : undefined,
    },
  };
  const env = Object.fromEntries((exec.env ?? []).map(({ name, value }) => [name, value]));
  const child = spawn(exec.command, exec.args ?? [], {
    env: { ...process.env, ...env, KUBERNETES_EXEC_INFO: JSON.stringify(info) },
    stdio: [interactive ? 'inherit' : 'ignore', 'pipe', 'inherit'],
    signal,
  });
  // A login that still waits must not outlive the command.
  const kill = () => child.kill();
  process.once('exit', kill);
  child.once('close', () => process.off('exit', kill));
  const [output, [exitCode]] = await Promise.all([
    text(child.stdout),
    once(child, 'close') as Promise<unknown[]>,
  ]).catch((cause: unknown) => {
    if (signal?.aborted) throw cause;
    const hint = exec.installHint ? ` (${exec.installHint.replace(/\s+/g, ' ').trim()})` : '';
    throw new Error(`its credential plugin "${exec.command}" is not installed or cannot run${hint}`, {
      cause,
    });
  });
  if (exitCode !== 0)
    throw new Error(`its credential plugin "${exec.command}" exited with ${String(exitCode)}`);
  const parsed = credential.safeParse(jsonOrUndefined(output));
  if (!parsed.success) throw new Error(`its credential plugin "${exec.command}" printed no ExecCredential`);
  return parsed.data.status;
}

function clusterInfo({ extensions, 'certificate-authority': caFile, ...cluster }: ClusterEntry) {
  return {
    ...cluster,
    ...(caFile && { 'certificate-authority-data': readFileSync(caFile, 'base64') }),
    config: extensions?.find(({ name }) => name === 'client.authentication.k8s.io/exec')?.extension,
  };
}
