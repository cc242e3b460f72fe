/** Cuts text into documents as it arrives. `undefined` marks the end. */
export type Splitter = (chunk: string | undefined) => string[];

/** For JSON objects that follow one another. `check` sees each unfinished one. */
export function jsonSplitter(check = (text: string) => text): Splitter {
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
    pending = check(pending + chunk.slice(start));
    return complete;
  };
}
