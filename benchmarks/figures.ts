import { existsSync, readFileSync } from 'node:fs';

export const median = (values: number[]): number =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? NaN;

export async function repeat<T>(times: number, measure: () => Promise<T>): Promise<T[]> {
  const results: T[] = [];
  while (results.length < times) results.push(await measure());
  return results;
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** A figure is good when it is at most its target. */
export function print(name: string, value: number, unit: string, target?: number): void {
  const shown = `${value.toFixed(value < 10 ? 1 : 0)} ${unit}`;
  const verdict =
    target === undefined ? '' : `target ${target} ${unit}: ${value <= target ? 'met' : 'MISSED'}`;
  console.log(`  ${name.padEnd(52)}${shown.padStart(12)}   ${verdict}`.trimEnd());
}

/** Known only on Linux. */
export function residentMegabytes(pid: number | undefined, field: 'VmRSS' | 'VmHWM' = 'VmRSS'): number {
  const status = `/proc/${pid ?? ''}/status`;
  return existsSync(status)
    ? Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(status, 'utf8'))?.[1]) / 1000
    : NaN;
}
