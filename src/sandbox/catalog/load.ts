import { stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { globby } from 'globby';
import { config, core, locales } from 'zod';
import type { Manifest } from '../../kube/objects.ts';
import { messageOf } from '../../kube/transport.ts';
import { catalogDocument, KNOWN_SCHEMAS } from '../../olm/bundle/fileCatalog.ts';
import { textAt } from '../../text/json.ts';
import { manifestsOf, readBundle } from './bundle.ts';
import { documentsOf, type RawDocument } from './documents.ts';
import { assemblePackage, type Catalog, type CatalogPackage, type PackageParts } from './package.ts';

config(locales.en());

export interface Skipped {
  name: string;
  file: string;
  reason: string;
}

/** A file of a catalog, which can be read more than once. */
export interface CatalogFile {
  path: string;
  documents: () => AsyncIterable<RawDocument> | Iterable<RawDocument>;
}

export async function filesIn(folder: string): Promise<CatalogFile[]> {
  const found = await stat(folder).catch(() => undefined);
  if (!found) throw new Error(`The catalog folder ${folder} does not exist.`);
  const options = { cwd: folder, ignoreFiles: '**/.indexignore', caseSensitiveMatch: false };
  const paths = found.isFile()
    ? [folder]
    : (await globby('**/*.{json,yaml,yml}', options)).sort().map((path) => join(folder, path));
  return paths.map((path) => ({ path, documents: () => documentsOf(path) }));
}

/** A broken document costs only its own package. */
export async function loadCatalog(
  files: CatalogFile[],
  signal?: AbortSignal,
): Promise<{ catalog: Catalog; skipped: Skipped[] }> {
  const found = new Map<string, PackageParts & { file: string }>();
  const skipped = new Map<string, Skipped>();
  const skip = (name: string, file: string, error: unknown) => {
    if (!skipped.has(name)) skipped.set(name, { name, file, reason: reasonOf(error) });
  };
  const partsOf = (name: string, file: string) => {
    const parts = found.get(name) ?? { file, definitions: [], channels: [], bundles: [], deprecations: [] };
    found.set(name, parts);
    return parts;
  };

  for (const file of files) {
    signal?.throwIfAborted();
    let index = 0;
    try {
      for await (const raw of file.documents()) {
        const manifests = manifestsAt(file, index++);
        try {
          addDocument(raw.parse(), (name) => partsOf(name, file.path), manifests);
        } catch (error) {
          skip(guessPackage(raw.text) ?? basename(dirname(file.path)), file.path, error);
        }
      }
    } catch (error) {
      skip(basename(dirname(file.path)), file.path, error);
    }
  }

  const catalog = new Map<string, CatalogPackage>();
  for (const [name, parts] of found) {
    try {
      if (!skipped.has(name)) catalog.set(name, assemblePackage(parts));
    } catch (error) {
      skip(name, parts.file, error);
    }
  }
  return { catalog, skipped: [...skipped.values()] };
}

function addDocument(
  value: unknown,
  partsOf: (name: string) => PackageParts,
  manifests: () => Promise<Manifest[]>,
): void {
  if (value === null) return;
  const schema = textAt(value, 'schema');
  if (!schema) throw new Error('a document has no "schema"');
  if (!KNOWN_SCHEMAS.includes(schema)) return;
  const document = catalogDocument.parse(value);
  if (document.schema === 'olm.package') partsOf(document.name).definitions.push(document);
  else if (document.schema === 'olm.channel') partsOf(document.package).channels.push(document);
  else if (document.schema === 'olm.bundle')
    partsOf(document.package).bundles.push(readBundle(document, manifests));
  else partsOf(document.package).deprecations.push(...document.entries);
}

function manifestsAt(file: CatalogFile, position: number): () => Promise<Manifest[]> {
  return async () => {
    let index = 0;
    for await (const raw of file.documents()) {
      if (index++ < position) continue;
      const document = catalogDocument.parse(raw.parse());
      if (document.schema === 'olm.bundle') return manifestsOf(document);
      break;
    }
    throw new Error(`${file.path} has changed since the sandbox started.`);
  };
}

/** The document may not parse, so its text is searched. */
function guessPackage(text: string): string | undefined {
  const field = /schema["']?:\s*["']?olm\.package/.test(text) ? 'name' : 'package';
  return new RegExp(`(?:^|")${field}"?:\\s*["']?([\\w.-]+)`, 'm').exec(text)?.[1];
}

function reasonOf(error: unknown): string {
  const issue = error instanceof core.$ZodError ? error.issues[0] : undefined;
  return issue ? `${issue.path.join('.')}: ${issue.message}` : messageOf(error);
}
