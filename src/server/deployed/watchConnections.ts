import { once } from 'node:events';
import type { IncomingHttpHeaders } from 'node:http';
import { connect, type ClientHttp2Session, type IncomingHttpStatusHeader } from 'node:http2';
import type { Readable } from 'node:stream';
import type { SecureContext } from 'node:tls';

// The fewest streams that an HTTP/2 server is meant to allow, and the API server's default.
const STREAMS = 100;
const PING_MS = 15_000;

/** Shares HTTP/2 connections among all users' watches: a TLS connection for each would cost 100 kB. */
export class WatchConnections {
  private readonly server: URL;
  private readonly secureContext: SecureContext;
  private readonly streams = new Map<ClientHttp2Session, number>();

  constructor(server: URL, secureContext: SecureContext) {
    this.server = server;
    this.secureContext = secureContext;
  }

  /** The reply's body, or undefined if it is a refusal. */
  async open(path: string, headers: IncomingHttpHeaders, signal: AbortSignal): Promise<Readable | undefined> {
    const session = this.withRoom();
    const stream = session.request(
      { ...headers, ':path': this.server.pathname.replace(/\/$/, '') + path },
      { signal },
    );
    this.count(session, 1);
    // An abort raises an error also when nobody is reading any more.
    stream.on('error', () => undefined).once('close', () => this.count(session, -1));
    const [reply] = (await once(stream, 'response', { signal })) as [IncomingHttpStatusHeader];
    if (reply[':status'] === 200) return stream;
    stream.destroy();
    return undefined;
  }

  private count(session: ClientHttp2Session, change: number): void {
    const before = this.streams.get(session);
    if (before !== undefined) this.streams.set(session, before + change);
  }

  private withRoom(): ClientHttp2Session {
    for (const [session, streams] of this.streams)
      if (streams < STREAMS && !session.closed && !session.destroyed) return session;
    const session = connect(this.server, { secureContext: this.secureContext });
    let isAnswered = true;
    // A link that has silently died would swallow every new watch too.
    const pings = setInterval(() => {
      if (!isAnswered) return session.destroy(new Error('The API server does not answer.'));
      if (this.streams.get(session) === 0) return session.destroy();
      isAnswered = false;
      if (!session.destroyed) session.ping((error) => (isAnswered = !error));
    }, PING_MS).unref();
    // Its streams report the same error.
    session.on('error', () => undefined).unref();
    session.once('close', () => {
      clearInterval(pings);
      this.streams.delete(session);
    });
    this.streams.set(session, 0);
    return session;
  }
}
