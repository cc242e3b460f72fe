import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { ROOT } from './shared';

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
  return { child, output, ended };
}

export function runHub(args: string[], options?: Options) {
  const { child, ended } = spawnHub(args, options);
  child.stdin.end();
  return ended;
}

export type Hub = Awaited<ReturnType<typeof startHub>>;

/** Starts a command that serves, and waits for its URL. */
export async function startHub(args: string[], options?: Options) {
  const { child, output, ended } = spawnHub(['--port', '0', '--no-open', ...args], options);
  const url = await new Promise<string>((resolve, reject) => {
    child.stdout.on('data', () => {
      const found = /^(http\S+)\n/m.exec(output.stdout)?.[1];
      if (found) resolve(found);
    });
    void ended.then(({ stderr }) => reject(new Error(`operator-hub ended: ${stderr}`)));
  });
  return {
    url,
    origin: new URL(url).origin,
    kubeconfig: /^KUBECONFIG=(.*)$/m.exec(output.stdout)?.[1] ?? '',
    pid: child.pid ?? 0,
    output,
    ended,
    stop: (signal: NodeJS.Signals = 'SIGTERM') => (child.kill(signal), ended),
  };
}

/** The cookie that the launch URL is swapped for. */
export async function cookieOf({ url }: { url: string }): Promise<string> {
  const response = await fetch(url, { redirect: 'manual' });
  return response.headers.get('set-cookie')?.split(';')[0] ?? '';
}
