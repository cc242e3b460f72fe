import { createHash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { extract } from 'tar';
import type { Setup } from './setup.ts';

export const KUBERNETES_VERSION = '1.34.3';
const ETCD_VERSION = '3.6.5';

const MAKERS = {
  kubernetes: `https://dl.k8s.io/release/v${KUBERNETES_VERSION}`,
  etcd: `https://github.com/etcd-io/etcd/releases/download/v${ETCD_VERSION}`,
};

/** Puts the program into `folder`, once it matches the checksum that its makers publish. */
export async function downloadRelease(
  program: string,
  folder: string,
  setup: Setup,
  makers = MAKERS,
): Promise<void> {
  if (process.platform !== 'linux')
    throw new Error('Kubernetes publishes its server programs for Linux only');
  const arch = process.arch === 'x64' ? 'amd64' : process.arch;
  if (program !== 'etcd') {
    const url = `${makers.kubernetes}/bin/linux/${arch}/${program}`;
    const checksum = await (await get(`${url}.sha256`, setup)).text();
    await download(url, checksum, join(folder, program), setup);
    return;
  }
  const archive = `etcd-v${ETCD_VERSION}-linux-${arch}.tar.gz`;
  const checksums = await (await get(`${makers.etcd}/SHA256SUMS`, setup)).text();
  const checksum = checksums.split('\n').find((line) => line.trim().endsWith(archive)) ?? '';
  const file = join(folder, archive);
  await download(`${makers.etcd}/${archive}`, checksum, file, setup);
  await extract({ file, cwd: folder, strip: 1, filter: (path) => basename(path) === 'etcd' });
}

async function get(url: string, { signal }: Setup): Promise<Response> {
  const response = await fetch(url, { signal }).catch((cause: unknown) => {
    throw new Error(`${url} cannot be reached`, { cause });
  });
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return response;
}

async function download(url: string, checksumLine: string, file: string, setup: Setup): Promise<void> {
  setup.report(`Downloading ${url}`);
  const response = await get(url, setup);
  const total = Number(response.headers.get('content-length'));
  const hash = createHash('sha256');
  let received = 0;
  let reportedAt = Date.now();
  async function* observe() {
    for await (const chunk of response.body ?? []) {
      hash.update(chunk);
      received += chunk.length;
      if (Date.now() - reportedAt > 2000) {
        reportedAt = Date.now();
        setup.report(`  ${Math.round(received / 1e6)} of ${Math.round(total / 1e6) || '?'} MB`);
      }
      yield chunk;
    }
  }
  await pipeline(observe, createWriteStream(file, { mode: 0o755 }));
  if (hash.digest('hex') !== checksumLine.trim().split(/\s/)[0])
    throw new Error(`${url} does not match its checksum`);
}
