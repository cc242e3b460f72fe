import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadContext } from '../../src/kubeconfig/load.ts';
import { ROOT } from './shared.ts';

export const CLI = join(ROOT, 'dist/cli/main.js');

interface Options {
  env?: Record<string, string | undefined>;
  command?: string[];
  cwd?: string;
}

/** KUBECONFIG is never inherited: it may well point at production. */
export function spawnHub(args: string[], { env, command = [process.execPath, CLI], cwd }: Options = {}) {
  const [program = '', ...leading] = command;
  const child = spawn(program, [...leading, ...args], {
    cwd,
    env: { ...process.env, KUBECONFIG: '/nonexistent', ...env },
  });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text: string) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text: string) => (output.stderr += text));
  const ended = once(child, 'close').then(([code]) => ({ code: code as number | null, ...output }));
  const printed = (pattern: RegExp) =>
    new Promise<string>((resolve, reject) => {
      const look = () => {
        const found = pattern.exec(output.stdout + output.stderr);
        if (found) resolve(found[1] ?? found[0]);
      };
      for (const stream of [child.stdout, child.stderr]) stream.on('data', look);
      look();
      void ended.then(({ stderr }) => reject(new Error(`operator-hub ended: ${stderr}`)));
    });
  const stop = (signal: NodeJS.Signals = 'SIGTERM') => (child.kill(signal), ended);
  return { child, output, ended, printed, stop };
}

export function runHub(args: string[], options?: Options) {
  const { child, ended } = spawnHub(args, options);
  child.stdin.end();
  return ended;
}

export type Hub = Awaited<ReturnType<typeof startHub>>;

/** Starts a command that serves, and waits for its URL. */
export async function startHub(args: string[], options?: Options) {
  const { child, output, ended, printed, stop } = spawnHub(['--port', '0', '--no-open', ...args], options);
  const url = await printed(/^(http\S+)\n/m);
  return {
    url,
    origin: new URL(url).origin,
    kubeconfig: /^KUBECONFIG=(.*)$/m.exec(output.stdout)?.[1] ?? '',
    pid: child.pid ?? 0,
    output,
    ended,
    stop,
  };
}

/** The cookie that the launch URL is swapped for. */
export async function cookieOf({ url }: { url: string }): Promise<string> {
  const response = await fetch(url, { redirect: 'manual' });
  return response.headers.get('set-cookie')?.split(';')[0] ?? '';
}

/** Starts the in-cluster server on loopback, against the API server of this kubeconfig. */
export async function startServer(kubeconfig: string, args: string[], env?: Options['env']) {
  const { server, 'certificate-authority-data': ca } = loadContext({ kubeconfig }).cluster;
  const folder = mkdtempSync(join(tmpdir(), 'hub-test-'));
  if (ca) writeFileSync(join(folder, 'ca.crt'), atob(ca));
  const cluster = ['--api-server', server, ...(ca ? ['--api-ca', join(folder, 'ca.crt')] : [])];
  const started = spawnHub(
    ['server', '--host', '127.0.0.1', '--port', '0', '--operations-port', '0', ...cluster, ...args],
    { env },
  );
  void started.ended.then(() => rmSync(folder, { recursive: true }));
  const addresses = JSON.parse(await started.printed(/^(.*"msg":"ready".*)\n/m)) as {
    web: string;
    operations: string;
  };
  return { ...started, ...addresses };
}
