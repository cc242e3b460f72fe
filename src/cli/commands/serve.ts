import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import open from 'open';
import type { Connection } from '../../kubeconfig/connect.ts';
import type { KubeconfigChoice } from '../../kubeconfig/load.ts';
import { startLocalServer } from '../../server/localServer.ts';
import { connectToOlm } from '../cluster.ts';
import { print, report, untilInterrupted } from '../terminal.ts';

export interface PageOptions {
  port?: number;
  open: boolean;
}

export async function serve(options: KubeconfigChoice & PageOptions): Promise<void> {
  const connection = await connectToOlm(options);
  report(`Serving context "${connection.context.name}". Ctrl-C stops.`);
  await servePagesUntil(untilInterrupted(), connection, options);
}

/** `onReady` runs just before the URL is printed. */
export async function servePagesUntil(
  signal: AbortSignal,
  connection: Connection,
  options: PageOptions & { notice?: string; onReady?: () => void },
): Promise<void> {
  const pages = fileURLToPath(new URL('../standalone', import.meta.url));
  const server = await startLocalServer(connection, { ...options, pages });
  try {
    options.onReady?.();
    print(server.url);
    if (options.open)
      await open(server.url).catch(() => report('No browser could be opened; open the URL above.'));
    if (!signal.aborted) await once(signal, 'abort');
  } finally {
    await server.close();
  }
}
