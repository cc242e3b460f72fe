import { hkdfSync } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { parseCookie, stringifySetCookie } from 'cookie';
import type { FastifyReply } from 'fastify';
import { EncryptJWT, jwtDecrypt } from 'jose';
import { ApiError } from '../../kube/transport.ts';

// Browsers keep 4 kB of a cookie, and an ID token with many groups is more. Node reads 16 kB of headers.
const PART_LENGTH = 3800;
const PARTS = [0, 1, 2];

/** An encrypted, expiring HttpOnly cookie that any replica with the same secret can open. */
export class SealedCookie<T extends object> {
  private readonly name: string;
  private readonly sameSite: 'strict' | 'lax';
  private readonly key: Uint8Array;

  constructor(name: string, secret: string, sameSite: 'strict' | 'lax') {
    this.name = name;
    this.sameSite = sameSite;
    this.key = new Uint8Array(hkdfSync('sha256', secret, '', name, 32));
  }

  async read(request: IncomingMessage): Promise<T | undefined> {
    const cookies = parseCookie(request.headers.cookie ?? '');
    const sealed = PARTS.map((part) => cookies[this.partName(part)] ?? '').join('');
    const opened = await jwtDecrypt<{ value: T }>(sealed, this.key, {
      keyManagementAlgorithms: ['dir'],
    }).catch(() => undefined);
    return opened?.payload.value;
  }

  async write(reply: FastifyReply, value: T, endsAt: number): Promise<void> {
    const sealed = await new EncryptJWT({ value })
      .setProtectedHeader({ alg: 'dir', enc: 'A256GCM' })
      .setExpirationTime(new Date(endsAt))
      .encrypt(this.key);
    if (sealed.length > PARTS.length * PART_LENGTH)
      throw new ApiError(413, 'The token is too large to keep in a cookie; the limit is 8 kB.');
    this.set(reply, sealed, endsAt);
  }

  clear(reply: FastifyReply): void {
    this.set(reply, '', 0);
  }

  private set(reply: FastifyReply, sealed: string, endsAt: number): void {
    for (const part of PARTS) {
      const text = sealed.slice(part * PART_LENGTH, (part + 1) * PART_LENGTH);
      const cookie = {
        name: this.partName(part),
        value: text,
        httpOnly: true,
        secure: true,
        sameSite: this.sameSite,
        path: '/',
        expires: new Date(text ? endsAt : 0),
      };
      void reply.header('set-cookie', stringifySetCookie(cookie));
    }
  }

  /** The prefix keeps other hosts of the same domain from setting it. */
  private partName(part: number): string {
    return `__Host-${this.name}-${part}`;
  }
}
