import { isRecord } from './json.ts';

/** Typed here because ESLint's TypeScript does not know it yet. */
export const { rawJSON } = JSON as { rawJSON: (text: string) => unknown };

/**
 * A whole number beyond 2^53, which a number would round. Unlike a bigint it passes through `JSON.stringify`.
 * `structuredClone` and `JSON.parse` do not keep it.
 */
export class ExactInteger {
  readonly digits: string;

  constructor(digits: string) {
    this.digits = digits;
  }

  toJSON(): unknown {
    return rawJSON(this.digits);
  }

  toString(): string {
    return this.digits;
  }
}

/** A JSON object, in data that may hold exact integers. */
export const isMap = (value: unknown): value is Record<string, unknown> =>
  isRecord(value) && !(value instanceof ExactInteger);

/** Undefined beyond 64 bits, where Kubernetes itself rounds. */
export function integerOf(whole: bigint): number | ExactInteger | undefined {
  if (Number.isSafeInteger(Number(whole))) return Number(whole);
  return BigInt.asIntN(64, whole) === whole ? new ExactInteger(String(whole)) : undefined;
}

// Spelt out, because V8 then skips ahead through the text, as it does not for `\d{16}`.
const LONG_INTEGER = new RegExp(`${'\\d'.repeat(16)}\\s*([,\\]}]|$)`);

const keepExact = (_key: string, value: unknown, { source = '' }: { source?: string } = {}) =>
  typeof value === 'number' && /^-?\d{16,}$/.test(source) ? (integerOf(BigInt(source)) ?? value) : value;

/** As `JSON.parse`, but keeps 64-bit integers. A reviver is several times slower, so only texts with one pay for it. */
export const parseExact = (text: string): unknown =>
  JSON.parse(text, LONG_INTEGER.test(text) ? keepExact : undefined);

/** With plain numbers, for libraries that know no others. */
export const rounded = <T>(value: T): T => JSON.parse(JSON.stringify(value)) as T;
