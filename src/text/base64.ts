export const toBase64 = (text: string): string => new TextEncoder().encode(text).toBase64();

export const bytesOfBase64 = (encoded: string): Uint8Array<ArrayBuffer> => Uint8Array.fromBase64(encoded);

export const fromBase64 = (encoded: string): string => new TextDecoder().decode(bytesOfBase64(encoded));
