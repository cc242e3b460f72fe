import { randomBytes, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { parseCookie, stringifySetCookie } from 'cookie';
import type { FastifyInstance } from 'fastify';
import { ApiError } from '../kube/transport.ts';
import type { Caller, Identify } from './access.ts';

const newSecret = () => randomBytes(32).toString('base64url');

function matches(given: unknown, secret: string): boolean {
  const [a, b] = [Buffer.from(typeof given === 'string' ? given : ''), Buffer.from(secret)];
  return a.length === b.length && timingSafeEqual(a, b);
}

/** Browsers share cookies between the ports of a host, so each launch names its own. */
const cookieName = (request: IncomingMessage) => `operator-hub-${request.socket.localPort ?? 0}`;

function expectOwnHost(request: IncomingMessage): void {
  const port = request.socket.localPort === 80 ? '' : `:${request.socket.localPort ?? 0}`;
  if (![`127.0.0.1${port}`, `localhost${port}`].includes(request.headers.host ?? '')) {
    throw new ApiError(403, 'This server answers only to its own loopback address.');
  }
}

/** Lets in the one browser that opened the printed URL, and lends it the kubeconfig's credentials. */
export class LaunchSecret {
  private readonly caller: Caller;
  private readonly secret = newSecret();
  private readonly cookie = newSecret();

  constructor(caller: Caller) {
    this.caller = caller;
  }

  launchUrl(origin: string): string {
    return `${origin}/catalog?token=${this.secret}`;
  }

  readonly identify: Identify = (request) => {
    expectOwnHost(request);
    if (matches(parseCookie(request.headers.cookie ?? '')[cookieName(request)], this.cookie))
      return this.caller;
    throw new ApiError(
      401,
      'Open the URL that operator-hub printed when it started; it carries the secret for this launch.',
    );
  };

  swapSecretForCookie(app: FastifyInstance): void {
    app.addHook<{ Querystring: { token?: unknown } }>('onRequest', async (request, reply) => {
      if (request.method !== 'GET' || !matches(request.query.token, this.secret)) return;
      expectOwnHost(request.raw);
      const url = new URL(`http://localhost${request.url.replace(/^[/\\]+/, '/')}`);
      url.searchParams.delete('token');
      const cookie = stringifySetCookie({
        name: cookieName(request.raw),
        value: this.cookie,
        httpOnly: true,
        sameSite: 'strict',
        path: '/',
      });
      return reply
        .header('set-cookie', cookie)
        .header('cache-control', 'no-store')
        .redirect(url.pathname.replace(/^\/+/, '/') + url.search, 303);
    });
  }
}
