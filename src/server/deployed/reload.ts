import { readFileSync, watchFile } from 'node:fs';
import type { FastifyBaseLogger } from 'fastify';
import { messageOf } from '../../kube/transport.ts';

/**
 * Calls back with the files' contents when any of them changes. It polls, because the kubelet swaps a
 * symlink, which file events miss. A failure, as of half a new key pair, leaves the old contents in use.
 */
export function onFilesChanged(
  files: string[],
  log: FastifyBaseLogger,
  apply: (contents: Buffer[]) => void,
): void {
  for (const file of files) {
    watchFile(file, { interval: 2000, persistent: false }, () => {
      try {
        apply(files.map((path) => readFileSync(path)));
        log.info({ file }, 'reloaded');
      } catch (error) {
        log.warn({ file }, `not reloaded: ${messageOf(error)}`);
      }
    });
  }
}
