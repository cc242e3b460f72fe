export const toBase64 = (text: string): string =>
  btoa(Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join(''));

export const bytesOfBase64 = (encoded: string) =>
  Uint8Array.from(atob(encoded), (char) => char.charCodeAt(0));

export const fromBase64 = (encoded: string): string => new TextDecoder().decode(bytesOfBase64(encoded));
