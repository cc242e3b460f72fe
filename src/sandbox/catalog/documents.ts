import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { DecodeStream } from 'encoding-sniffer';
import { parse } from 'yaml';

/** One document of a catalog file, not yet parsed. */
export interface RawDocument {
  text: string;
  parse: () => unknown;
}

export const MAX_DOCUMENT_CHARS = 64 * 1024 * 1024;

/** Cuts text into documents as it arrives. `undefined` marks the end. */
type Splitter = (chunk: string | undefined) => string[];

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
      ? { split: jsonSplitter(), read: (text): unknown => JSON.parse(text) }
      : { split: yamlSplitter(), read: (text): unknown => parse(text, { prettyErrors: false }) };
    yield* documents(blank + chunk);
    blank = '';
  }
  yield* documents();
}

function withinLimit(text: string): string {
  if (text.length > MAX_DOCUMENT_CHARS) throw new Error('a document is larger than 64 MB');
  return text;
}

function jsonSplitter(): Splitter {
  let pending = '';
  let depth = 0;
  let inString = false;
  let escaped = false;
  return (chunk) => {
    if (chunk === undefined) return pending.trim() ? [pending] : [];
    const complete: string[] = [];
    const marks = /["\\{}]/g;
    let start = 0;
    marks.lastIndex = escaped ? 1 : 0;
    escaped &&= chunk === '';
    for (let mark = marks.exec(chunk); mark; mark = marks.exec(chunk)) {
      if (mark[0] === '"') inString = !inString;
      else if (mark[0] === '\\') escaped = ++marks.lastIndex > chunk.length;
      else if (inString) continue;
      else if (mark[0] === '{') depth++;
      else if (--depth <= 0) {
        complete.push(pending + chunk.slice(start, marks.lastIndex));
        [pending, start, depth] = ['', marks.lastIndex, 0];
      }
    }
    pending = withinLimit(pending + chunk.slice(start));
    return complete;
  };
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
