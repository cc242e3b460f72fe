import { spawn, type ChildProcess } from 'node:child_process';
import { basename } from 'node:path';

/** A program ended because another had taken its port. */
export class PortTaken extends Error {}

/** Child processes that live and die together. */
export class Programs {
  private readonly onCrash: (error: Error) => void;
  private readonly running = new Map<ChildProcess, Promise<void>>();
  private stopping = false;

  constructor(onCrash: (error: Error) => void) {
    this.onCrash = onCrash;
  }

  start(
    program: string,
    flags: Record<string, string | number | boolean>,
    env: Record<string, string> = {},
  ): void {
    const args = Object.entries(flags).map(([name, value]) => `--${name}=${String(value)}`);
    const child = spawn(program, args, {
      env: { ...process.env, ...env },
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    let log = '';
    child.stderr.setEncoding('utf8').on('data', (text: string) => (log = (log + text).slice(-2000)));
    child.on('error', (error) => (log = error.message));
    const ended = new Promise<void>((resolve) => {
      child.on('close', (_code, signal) => {
        // Ctrl-C reaches the children too.
        if (!this.stopping && signal !== 'SIGINT') {
          const Crash = log.includes('address already in use') ? PortTaken : Error;
          this.onCrash(new Crash(`${basename(program)} stopped: ${log.trim().split('\n').at(-1) ?? ''}`));
        }
        resolve();
      });
    });
    this.running.set(child, ended);
  }

  /** Their data is thrown away, so there is nothing to shut down gently. */
  async stop(): Promise<void> {
    this.stopping = true;
    for (const child of this.running.keys()) child.kill('SIGKILL');
    await Promise.all(this.running.values());
  }
}
