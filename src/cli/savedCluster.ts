import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join, relative } from 'node:path';
import type { Readable } from 'node:stream';
import { decodeBuffer } from 'encoding-sniffer';
import { logKey } from '../kube/lookup.ts';
import type { KubeObject } from '../kube/objects.ts';
import { messageOf } from '../kube/transport.ts';
import { contentsOf, expectWithinLimit, savedCluster, type SavedCluster } from '../saved/read.ts';
import { report } from './terminal.ts';

// A must-gather's logs can be huge, and only their ends are read.
const LOG_TAIL_BYTES = 512 * 1024;

async function textOf(name: string, stream: Readable): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    expectWithinLimit(name, (bytes += chunk.length));
    chunks.push(chunk);
  }
  return decodeBuffer(Buffer.concat(chunks), { transportLayerEncodingLabel: 'utf-8' });
}

export async function readText(path: string, name = path): Promise<string> {
  expectWithinLimit(name, (await stat(path)).size);
  return textOf(name, createReadStream(path, { highWaterMark: 1 << 20 }));
}

/** A file, a must-gather folder, or `-` for standard input. */
export async function readSavedCluster(path: string): Promise<SavedCluster> {
  if (path === '-')
    return savedCluster(
      'Standard input',
      contentsOf('Standard input', await textOf('Standard input', process.stdin)),
    );
  const found = await stat(path).catch((cause: unknown) => {
    throw new Error(`${path} cannot be opened: ${messageOf(cause)}`, { cause });
  });
  return found.isDirectory()
    ? readMustGather(path)
    : savedCluster(path, contentsOf(path, await readText(path)));
}

async function readMustGather(folder: string): Promise<SavedCluster> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const files = entries
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .sort();
  const objects: KubeObject[][] = [];
  for (const file of files.filter((name) => /\.(ya?ml|json)$/i.test(name))) {
    const text = await readText(file);
    try {
      objects.push(contentsOf(file, text).objects);
    } catch (error) {
      // Without one of OLM's objects, the doctor would call it missing.
      if (/operators\.coreos\.com/.test(relative(folder, file) + text)) throw error;
      report(`Skipped: ${messageOf(error)}`);
    }
  }
  const logs = new Map(
    files.flatMap((file) => {
      const [, namespace = '', pod = '', container, run] =
        /namespaces\/([^/]+)\/pods\/([^/]+)\/([^/]+)\/.*\b(current|previous)\.log$/.exec(
          file.replaceAll('\\', '/'),
        ) ?? [];
      return container ? [[logKey({ namespace, pod, container, previous: run === 'previous' }), file]] : [];
    }),
  );
  return savedCluster(folder, { objects: objects.flat() }, async (request) => {
    const file = logs.get(logKey(request));
    return (
      file &&
      textOf(file, createReadStream(file, { start: Math.max(0, (await stat(file)).size - LOG_TAIL_BYTES) }))
    );
  });
}
