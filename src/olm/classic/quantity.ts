const QUANTITY = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:([KMGTPE])i|([numkMGTPE])|[eE]([+-]?\d{1,3}))?$/;

/** One whole unit, such as a core or a byte. */
export const UNIT = 1_000_000_000n;

/** A resource quantity in billionths, rounded up as Kubernetes does. Undefined if the text is none. */
export function parseQuantity(text: string): bigint | undefined {
  const match = QUANTITY.exec(text);
  if (!match) return undefined;
  const [, sign, whole = '', fraction = '', binary, decimal, exponent = '0'] = match;
  const tens = (decimal ? 3 * 'num kMGTPE'.indexOf(decimal) : 9 + Number(exponent)) - fraction.length;
  const digits = BigInt(whole + fraction) * 1024n ** BigInt(binary ? ' KMGTPE'.indexOf(binary) : 0);
  const scale = 10n ** BigInt(Math.abs(tens));
  const amount = tens >= 0 ? digits * scale : (digits + scale - 1n) / scale;
  return sign === '-' ? -amount : amount;
}
