export interface LogLine {
  text: string;
  /** Where the kubelet put it in front. */
  time?: string;
}

const MAX_LINE_CHARS = 2000;

/** Structured loggers escape the quotes of the errors that they pass on; here they are plain again. */
export function logLines(log: string): LogLine[] {
  return log.split('\n').flatMap((line) => {
    const time = /^\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:\d\d)(?= )/.exec(line)?.[0];
    const text = line.slice(time?.length, MAX_LINE_CHARS).replace(/\\+"/g, '"').trim();
    return text ? [{ text, time }] : [];
  });
}

const isStackFrame = (text: string) =>
  /^(\/|at |goroutine \d|created by |[\w.-]+\/[\w./@-]{1,200}\.\S{1,300}$|[\w./@-]{1,200}\.[\w.*()]{1,200}\(.*\)$)/.test(
    text,
  );

/** The line that best says why a container ended: its panic or fatal error, else its last error, else its last line. */
export function lastWords(lines: LogLine[]): LogLine | undefined {
  const said = lines.filter(({ text }) => !isStackFrame(text));
  return (
    said.findLast(({ text }) => /^panic:|\bfatal\b|^F\d{4} /i.test(text)) ??
    said.slice(-10).findLast(({ text }) => /error|exception|failed|^E\d{4} /i.test(text)) ??
    said.at(-1)
  );
}

/** Of a line in JSON or logfmt, its message and its error. */
export function gistOf(line: LogLine | undefined): string | undefined {
  const field = (name: string) =>
    new RegExp(`\\b${name}"?[:=] ?"(.*?)"(?=,"|, "|\\}| \\w+=|$)`).exec(line?.text ?? '')?.[1];
  const parts = [field('(?:msg|message)'), field('err(?:or)?')].filter(Boolean);
  return parts.length > 0 ? parts.join(': ') : line?.text;
}
