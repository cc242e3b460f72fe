import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Browser, Page } from '@playwright/test';
import { WebSocket } from 'ws';
import { doctorQueries } from '../src/doctor/queries.ts';
import type { KubeClient } from '../src/kube/client.ts';
import { Pods } from '../src/kube/kinds.ts';
import { pause } from '../src/kube/pause.ts';
import { readSnapshot } from '../src/kube/readSnapshot.ts';
import { connect } from '../src/kubeconfig/connect.ts';
import { loadContext } from '../src/kubeconfig/load.ts';
import { COPIED_FROM } from '../src/olm/classic/csv.ts';
import { operatorQueries, podQueries } from '../src/olm/classic/operators.ts';
import { podStatus } from '../src/sandbox/kubelet/podStatus.ts';
import { WATCH_PATH } from '../src/server/protocol.ts';
import { runHub, startHub, startServer, type Hub } from '../tests/support/hub.ts';
import { BIG, populate } from './bigCluster.ts';
import { median, print, residentMegabytes, timed } from './figures.ts';
import { writeGeneratedCatalog } from './generatedCatalog.ts';
import { logIn, SESSION } from './hosts.ts';
import { measurePage } from './pages.ts';

const USERS = 200;
const CHANGES = 20;
// An hour of one change every two seconds, and then as many again.
const CHURN = 1800;

export async function benchScale(browser: Browser, seed: number): Promise<void> {
  console.log(`\n${BIG.namespaces} namespaces and ${BIG.operators} operators, ${BIG.global} of them global`);
  const folder = mkdtempSync(join(tmpdir(), 'hub-bench-'));
  const packages = await writeGeneratedCatalog(folder, BIG.operators, seed);
  const sandbox = await startHub(['sandbox', '--catalog', folder]);
  try {
    await populate((await connect(sandbox)).client, packages);
    await benchBigCluster(browser, sandbox.kubeconfig);
  } finally {
    await sandbox.stop();
    rmSync(folder, { recursive: true });
  }
}

/** It writes a pod's status, so it is only for a sandbox. */
export async function benchBigCluster(browser: Browser, kubeconfig: string): Promise<void> {
  const { client } = await connect({ kubeconfig });
  const hub = await startHub(['--kubeconfig', kubeconfig]);
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  try {
    const received = { copies: 0, bytes: 0 };
    const count = (text: string) => {
      received.bytes += text.length;
      received.copies += text.split(`"${COPIED_FROM}":`).length - 1;
    };
    await page.goto(hub.url);
    const load = (path: string, ready: string) => measurePage(page, () => hub.origin + path, ready);
    print('The Installed page', await load('/installed', 'tbody tr'), 'ms', 1000);
    print('The Doctor page', await load('/doctor', '[role=tabpanel] h2'), 'ms', 1000);
    page.on('websocket', (socket) => socket.on('framereceived', ({ payload }) => count(payload.toString())));
    page.on(
      'response',
      (response) => void (response.url().includes('/api/') && response.text().then(count, () => undefined)),
    );
    const thoroughly = async () => {
      await page.goto(`${hub.origin}/doctor`);
      await page.getByText('Nothing wrong was found').waitFor();
    };
    print('  with every log and package read', await timed(thoroughly), 'ms');
    print('  what it downloads, uncompressed', received.bytes / 1000, 'kB');
    print('  copied CSVs in that', received.copies, 'CSVs', 0);
    page.removeAllListeners();
    for (const command of ['doctor', 'snapshot'])
      print(command, await timed(() => runHub([command, '--kubeconfig', kubeconfig])), 'ms');
    await benchChanges(page, hub, client);
    await benchUsers(kubeconfig);
  } finally {
    await page.close();
    await hub.stop();
  }
}

async function benchChanges(page: Page, hub: Hub, client: KubeClient): Promise<void> {
  let [pod] = await client.list({ kind: Pods, namespace: `team-${BIG.global}` });
  async function setPod(outcome: 'running' | 'crash-loop') {
    if (pod) pod = await client.replace(Pods, { ...pod, status: podStatus(pod, outcome) }, 'status');
  }
  // From the socket's message to the paint after the table has changed.
  await page.addInitScript(`{
    window.delays = [];
    const Socket = WebSocket;
    window.WebSocket = class extends Socket {
      constructor(...args) { super(...args); this.addEventListener('message', ({ data, timeStamp }) => data.includes('"changed"') && data.includes('"kind":"Pod"') && (window.eventAt ??= timeStamp)); }
    };
    new MutationObserver(() => {
      const { eventAt } = window;
      window.eventAt = undefined;
      if (eventAt) requestAnimationFrame(() => setTimeout(() => delays.push(performance.now() - eventAt)));
    }).observe(document, { subtree: true, childList: true, characterData: true });
  }`);
  await page.goto(`${hub.origin}/installed`);
  await page.waitForTimeout(5000);
  for (let change = 0; change < CHANGES; change++) {
    await setPod(change % 2 ? 'running' : 'crash-loop');
    await page.waitForTimeout(600);
  }
  const delays = await page.evaluate<number[]>('delays');
  print('From a watch event to the page, median', median(delays), 'ms', 100);
  print('From a watch event to the page, slowest', Math.max(...delays), 'ms', 100);

  const devtools = await page.context().newCDPSession(page);
  async function churn() {
    for (let change = 0; change < CHURN; change++) await setPod(change % 2 ? 'running' : 'crash-loop');
    await page.waitForTimeout(2000);
    await devtools.send('HeapProfiler.collectGarbage');
    return {
      page: (await devtools.send('Runtime.getHeapUsage')).usedSize / 1e6,
      server: residentMegabytes(hub.pid),
    };
  }
  const [first, second] = [await churn(), await churn()];
  print(`The page's heap after ${CHURN} changes`, first.page, 'MB');
  print('  after as many again', second.page, 'MB', Math.ceil(first.page * 1.1));
  print(`The server's memory after ${CHURN} changes`, first.server, 'MB');
  print('  after as many again', second.server, 'MB', Math.ceil(first.server * 1.1));
}

/** Each has the Installed page open for all namespaces. They arrive one after another. */
async function benchUsers(kubeconfig: string): Promise<void> {
  const { client } = await connect({ kubeconfig });
  const server = await startServer(kubeconfig, ['--mode', 'team'], SESSION);
  const queries = [
    ...operatorQueries(),
    ...doctorQueries(),
    ...podQueries(await readSnapshot(client, operatorQueries())),
  ];
  const sockets: WebSocket[] = [];
  try {
    const cookie = await logIn(server.web, loadContext({ kubeconfig }).user.token ?? '');
    while (sockets.length < USERS) {
      const socket = new WebSocket(server.web.replace('http', 'ws') + WATCH_PATH, {
        headers: { cookie, origin: server.web },
      });
      sockets.push(socket);
      await once(socket, 'open');
      await new Promise((resolve) => {
        let waiting = queries.length;
        socket.on('message', () => --waiting === 0 && resolve(undefined));
        queries.forEach((query, id) => socket.send(JSON.stringify({ id, query })));
      });
    }
    await pause(60_000);
    print(
      `A team server with ${USERS} users, ${queries.length} watches each`,
      residentMegabytes(server.child.pid),
      'MB',
      300,
    );
    print('  its peak', residentMegabytes(server.child.pid, 'VmHWM'), 'MB', 300);
  } finally {
    sockets.forEach((socket) => socket.terminate());
    await server.stop();
  }
}
