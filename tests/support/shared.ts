import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { gunzipSync } from 'node:zlib';

// Recorded data lives beside the checkout, and not everyone has it.
export const ROOT = resolve(import.meta.dirname, '../..');
export const sharedPath = (...segments: string[]): string => join(ROOT, '../shared', ...segments);

export const hasShared = existsSync(sharedPath('states'));

if (!hasShared) {
  if (process.env.OPERATOR_HUB_SKIP_NOTHING)
    throw new Error('../shared is absent, and CI must not skip its tests.');
  console.warn('../shared is absent: skipping the tests that read it.');
}

export const realPackageManifests = () =>
  JSON.parse(gunzipSync(readFileSync(sharedPath('catalog/packagemanifests.json.gz'))).toString()).items;

/** Unpacked once, into an ignored folder. */
export function realCatalogFolder(): string {
  const cache = join(ROOT, 'node_modules/.cache');
  const folder = join(cache, 'real-catalog');
  if (!existsSync(folder)) {
    mkdirSync(cache, { recursive: true });
    const partial = mkdtempSync(`${folder}-`);
    execFileSync('tar', ['-xf', sharedPath('catalog/catalog.tar.zst'), '-C', partial]);
    try {
      renameSync(partial, folder);
    } catch (error) {
      // Another test may have unpacked it meanwhile.
      rmSync(partial, { recursive: true });
      if (!existsSync(folder)) throw error;
    }
  }
  return join(folder, 'catalog');
}
