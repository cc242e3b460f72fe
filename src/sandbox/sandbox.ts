import { setMaxListeners } from 'node:events';
import { rmSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ServiceAccounts } from '../kube/kinds.ts';
import { messageOf } from '../kube/transport.ts';
import type { Connection } from '../kubeconfig/connect.ts';
import { breakSomeOperators } from './brokenDemo.ts';
import { DEMO_OPERATORS } from './catalog/demo.ts';
import { inventedFile } from './catalog/invent.ts';
import { filesIn, loadCatalog } from './catalog/load.ts';
import { findBinaries, type Binaries } from './controlPlane/binaries.ts';
import { startControlPlane } from './controlPlane/controlPlane.ts';
import { PortTaken, Programs } from './controlPlane/programs.ts';
import { startKubelet } from './kubelet/kubelet.ts';
import { prepareStandIn } from './olm/standIn.ts';
import { retryUntil } from './retry.ts';
import { prepareV1 } from './v1/standIn.ts';

export interface SandboxOptions {
  /** A file-based catalog. Without one, the invented operators are served. */
  catalog?: string;
  olm: boolean;
  /** Also play OLM v1. */
  v1?: boolean;
  report: (line: string) => void;
  signal: AbortSignal;
}

export interface Sandbox {
  kubeconfig: string;
  connection: Connection;
  /** Aborts when asked to stop, or with the error of a program that died. */
  signal: AbortSignal;
}

const PORT_ATTEMPTS = 5;

/** Runs `use` against a fresh local cluster, and leaves no process or file behind however that ends. */
export async function withSandbox(
  options: SandboxOptions,
  use: (sandbox: Sandbox) => Promise<void>,
): Promise<void> {
  const files = options.catalog ? await filesIn(options.catalog) : DEMO_OPERATORS.map(inventedFile);
  const binaries = await findBinaries(options);
  // A port that was free when it was chosen may be taken by the time that a program binds it.
  for (let attempt = 1; ; attempt++) {
    try {
      return await runSandbox(options, files, binaries, use);
    } catch (error) {
      if (!(error instanceof PortTaken) || attempt === PORT_ATTEMPTS) throw error;
      options.report('Another program took one of the ports; trying others.');
    }
  }
}

async function runSandbox(
  options: SandboxOptions,
  files: Parameters<typeof loadCatalog>[0],
  binaries: Binaries,
  use: (sandbox: Sandbox) => Promise<void>,
): Promise<void> {
  const { report } = options;
  const folder = await mkdtemp(join(tmpdir(), 'operator-hub-'));
  const ending = new AbortController();
  const signal = AbortSignal.any([options.signal, ending.signal]);
  setMaxListeners(0, signal);
  const programs = new Programs((error) => ending.abort(error));
  // At once, which also ends every request to a program that hangs.
  signal.addEventListener('abort', () => void programs.stop());
  const removeFolder = () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  const onCrash = () => {
    void programs.stop();
    removeFolder();
  };
  process.once('exit', onCrash);
  report('Starting etcd and the Kubernetes API server…');
  const starting = startControlPlane(binaries, folder, programs, signal);
  try {
    const [plane, catalog] = await Promise.all([starting, readCatalog(files, options, signal)]);
    const { connection, kubeconfig } = plane;
    const startOlm = options.olm ? await prepareStandIn(plane, catalog, report, signal) : undefined;
    const startV1 = options.v1 ? await prepareV1(plane, { catalog, files }, report, signal) : undefined;
    plane.startControllers();
    startKubelet(connection.client, catalog, report, signal);
    await Promise.all([
      startOlm?.(),
      retryUntil('The controller manager', signal, () =>
        connection.client.find(ServiceAccounts, 'default', 'default'),
      ).then(startV1),
    ]);
    if (options.olm && !options.catalog) {
      breakSomeOperators(connection.client, signal).catch((error: unknown) => {
        if (!signal.aborted) report(`The demo's broken operators could not be set up: ${messageOf(error)}`);
      });
    }
    await use({ kubeconfig, connection, signal });
  } catch (error) {
    // Whatever was under way when a program died fails too, and says less.
    throw ending.signal.aborted ? ending.signal.reason : error;
  } finally {
    ending.abort();
    await starting.catch(() => undefined);
    await programs.stop();
    removeFolder();
    process.off('exit', onCrash);
  }
}

async function readCatalog(
  files: Parameters<typeof loadCatalog>[0],
  options: SandboxOptions,
  signal: AbortSignal,
) {
  const { catalog, skipped } = await loadCatalog(files, signal);
  for (const { name, file, reason } of skipped)
    options.report(`Skipped package ${name} (${file}): ${reason}`);
  if (catalog.size === 0) {
    throw new Error(
      `${options.catalog ?? ''} holds no usable package; --catalog takes a folder with a file-based catalog in JSON or YAML.`,
    );
  }
  options.report(`Packages in the catalog: ${catalog.size}`);
  return catalog;
}
