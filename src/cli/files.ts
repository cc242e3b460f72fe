import { randomUUID } from 'node:crypto';
import { renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { format, parse } from 'node:path';
import { messageOf } from '../kube/transport.ts';

// Snapshots, backups and exports can all hold settings or passwords.
const PRIVATE = { mode: 0o600, flag: 'wx', flush: true };

const cannotWrite = (file: string, cause: unknown) =>
  new Error(`${file} cannot be written: ${messageOf(cause)}`, { cause });

/** False if there is a file of that name already. */
function create(file: string, text: string): boolean {
  try {
    writeFileSync(file, text, PRIVATE);
    return true;
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === 'EEXIST') return false;
    throw cannotWrite(file, cause);
  }
}

/** A pipe or a device, such as /dev/stdout, has no content to lose. */
function wroteToStream(file: string, text: string): boolean {
  const found = statSync(file, { throwIfNoEntry: false });
  if (found?.isDirectory()) throw new Error(`${file} is a folder; name a file.`);
  if (!found || found.isFile()) return false;
  writeFileSync(file, text);
  return true;
}

/** Writes a file that only its owner can read. With `force` it replaces one that exists, whole or not at all. */
export function writePrivate(file: string, text: string, force = false): void {
  if (wroteToStream(file, text) || create(file, text)) return;
  if (!force) throw new Error(`${file} already exists. Name another file, or pass --force to replace it.`);
  const draft = `${file}.${randomUUID()}`;
  try {
    create(draft, text);
    renameSync(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Never replaces a file: after backup.yaml comes backup-2.yaml. Returns the name that it wrote. */
export function writeNumbered(file: string, text: string): string {
  if (wroteToStream(file, text)) return file;
  const { dir, name, ext } = parse(file);
  let candidate = file;
  for (let number = 2; !create(candidate, text); number++)
    candidate = format({ dir, name: `${name}-${number}`, ext });
  return candidate;
}
