import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { DecodeStream } from 'encoding-sniffer';
import { yamlDocuments } from '../../text/documents.ts';
import { jsonSplitter, type Splitter } from '../../text/jsonSplitter.ts';

/** One document of a catalog file, not yet parsed. */
export interface RawDocument {
  text: string;
  parse: () => unknown;
}

export const MAX_DOCUMENT_CHARS = 64 * 1024 * 1024;

/** Reads one document at a time, so that memory follows the largest document and not the file. */
export async function* documentsOf(file: string): AsyncGenerator<RawDocument> {
  const decoded = new DecodeStream({ transportLayerEncodingLabel: 'utf-8' });
  pipeline(createReadStream(file, { highWaterMark: 1 << 20 }), decoded, () => undefined);
  yield* splitDocuments(decoded);
}

/** As in Kubernetes, text that starts with `{` is a stream of JSON objects, and any other is YAML. */
export async function* splitDocuments(
  chunks: AsyncIterable<string> | Iterable<string>,
): AsyncGenerator<RawDocument> {
  let format: { split: Splitter; read: (text: string) => unknown } | undefined;
  const documents = (chunk?: string) =>
    format?.split(chunk).map((text) => ({ text, parse: () => format?.read(text) })) ?? [];
  let blank = '';
  for await (const chunk of chunks) {
    if (!format && !/\S/.test(chunk)) {
      blank = (blank + chunk).split('\n').at(-1) ?? '';
      continue;
    }
    format ??= /^\s*\{/.test(chunk)
      ? { split: jsonSplitter(withinLimit), read: (text): unknown => JSON.parse(text) }
      : { split: yamlSplitter(), read: (text): unknown => yamlDocuments(text)[0] ?? null };
    yield* documents(blank + chunk);
    blank = '';
  }
  yield* documents();
}

function withinLimit(text: string): string {
  if (text.length > MAX_DOCUMENT_CHARS) throw new Error('a document is larger than 64 MB');
  return text;
}

function yamlSplitter(): Splitter {
  let pending = '';
  let unfinishedLine = '';
  return (chunk) => {
    const end = chunk === undefined ? 0 : chunk.lastIndexOf('\n') + 1;
    if (chunk !== undefined && end === 0) {
      unfinishedLine = withinLimit(unfinishedLine + chunk);
      return [];
    }
    const [first = '', ...rest] = (unfinishedLine + (chunk?.slice(0, end) ?? '')).split(
      /(?<=^|\n)---(?=\s|$)/,
    );
    unfinishedLine = chunk?.slice(end) ?? '';
    const documents = [pending + first, ...rest];
    pending = chunk === undefined ? '' : withinLimit(documents.pop() ?? '');
    return documents.filter((text) => /\S/.test(text));
  };
}
