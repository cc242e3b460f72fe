/** Text from catalogs and clusters must not move the cursor, or pose as a line of ours. */
const printable = (line: string) =>
  line
    .replace(/\s+/g, (gap) => (gap.includes('\n') ? ' ' : gap))
    .replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '\ufffd');

/** A result, on standard output. */
export const print = (line: string): void => void process.stdout.write(`${printable(line)}\n`);

/** Several lines of YAML, whose writer has escaped what a terminal would act on. */
export const printDocument = (text: string): void => void process.stdout.write(text);

/** JSON leaves C1 controls as they are, and terminals act on those too. */
export const printJson = (value: object): void =>
  printDocument(
    `${JSON.stringify(value, null, 2).replace(/[\u007f-\u009f]/g, (char) => `\\u00${char.charCodeAt(0).toString(16)}`)}\n`,
  );

/** Progress and problems, on standard error. */
export const report = (line: string): void => void process.stderr.write(`${printable(line)}\n`);

export function untilInterrupted(): AbortSignal {
  const interrupted = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => interrupted.abort());
  // The first Ctrl-C cleans up. Whoever presses it again will not wait for that.
  process.once('SIGINT', () => setTimeout(() => process.once('SIGINT', () => process.exit(130)), 500));
  return interrupted.signal;
}

/** An action must not die halfway because its reader has gone, as after `| head`. */
export function outliveReaders(): void {
  for (const stream of [process.stdout, process.stderr])
    stream.on('error', ({ code }: NodeJS.ErrnoException) => {
      if (code !== 'EPIPE' && code !== 'EIO') process.exitCode ||= 1;
    });
}
