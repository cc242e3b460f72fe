import { STATUS_CODES, type IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import type { FastifyInstance } from 'fastify';
import { WebSocketServer, type WebSocket } from 'ws';
import { z } from 'zod';
import type { KubeObject } from '../kube/objects.ts';
import type { Query } from '../kube/query.ts';
import { ApiError } from '../kube/transport.ts';
import { watchOver, type WatchEvent } from '../kube/watch.ts';
import { brief } from '../olm/brief.ts';
import { jsonOrUndefined } from '../text/json.ts';
import type { Caller, Identify } from './access.ts';
import { HEARTBEAT_MS, RECONNECT_CODE, WATCH_PATH, type WatchReply } from './protocol.ts';
import { expectSameOrigin } from './sameOrigin.ts';

const CLOSE_GRACE_MS = 500;
const MAX_WATCHES = 2000;
// A reader this far behind is dropped; it reconnects and lists again.
const MAX_BACKLOG_BYTES = 16 * 1024 * 1024;

const name = z.string().regex(/^[a-z0-9][-a-z0-9.]*$/);
const watchRequest = z.object({
  id: z.number(),
  query: z
    .object({
      kind: z.object({
        apiVersion: z.string().regex(/^([a-z0-9][-a-z0-9.]*\/)?[a-z0-9]+$/),
        kind: z.string(),
        plural: name.refine((plural) => plural !== 'proxy'),
        namespaced: z.boolean(),
      }),
      namespace: z.string().optional(),
      name: z.string().optional(),
      labelSelector: z.string().optional(),
      view: z.enum(['metadata', 'brief']).optional(),
    })
    .optional(),
});

/** Carries all of a tab's watches over one socket. */
export function serveWatches(app: FastifyInstance, identify: Identify): void {
  const sockets = new WebSocketServer({ noServer: true, maxPayload: 256 * 1024 });

  async function upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void> {
    const caller = await identify(request);
    expectSameOrigin(request);
    if (request.url !== WATCH_PATH) throw new ApiError(403, 'No socket is served here.');
    sockets.handleUpgrade(request, socket, head, (opened) => multiplex(opened, caller));
  }

  app.server.on('upgrade', (request, socket, head) => {
    socket.on('error', () => socket.destroy());
    upgrade(request, socket, head).catch((error: unknown) => {
      const code = error instanceof ApiError ? error.code : 500;
      socket.end(
        `HTTP/1.1 ${code} ${STATUS_CODES[code] ?? ''}\r\nConnection: close\r\nContent-Length: 0\r\n\r\n`,
      );
    });
  });
  app.addHook('preClose', (done) => {
    sockets.clients.forEach(askToReconnect);
    done();
  });
}

function askToReconnect(socket: WebSocket): void {
  socket.close(RECONNECT_CODE);
  setTimeout(() => socket.terminate(), CLOSE_GRACE_MS).unref();
}

function multiplex(socket: WebSocket, { client, changes, expiresAt }: Caller): void {
  const watch = watchOver(client, changes);
  const stops = new Map<number, () => void>();
  const send = (reply: WatchReply) =>
    socket.bufferedAmount > MAX_BACKLOG_BYTES ? socket.terminate() : socket.send(JSON.stringify(reply));
  const heartbeat = setInterval(() => send({}), HEARTBEAT_MS);
  // The next socket brings the renewed token, or none.
  const expiry = expiresAt && setTimeout(() => askToReconnect(socket), expiresAt - Date.now());

  socket.on('message', (data: Buffer) => {
    const request = watchRequest.safeParse(jsonOrUndefined(data.toString()));
    if (!request.success) return socket.close(1008, 'Malformed watch request');
    const { id, query } = request.data;
    stops.get(id)?.();
    stops.delete(id);
    if (!query) return;
    if (stops.size >= MAX_WATCHES)
      return send({ id, event: { type: 'failed', code: 429, message: 'Too many watches.' } });
    stops.set(
      id,
      watch(query, (event) => send({ id, event: trimmed(event, query) })),
    );
  });
  socket.on('error', () => socket.terminate());
  socket.on('close', () => {
    clearInterval(heartbeat);
    clearTimeout(expiry);
    stops.forEach((stop) => stop());
  });
}

function trimmed(event: WatchEvent, { view }: Query): WatchEvent {
  if (!view || event.type === 'failed') return event;
  const trim = view === 'brief' ? brief : withoutBulk;
  return event.type === 'listed'
    ? { ...event, objects: event.objects.map(trim) }
    : { ...event, object: trim(event.object) };
}

/** `kubectl apply` keeps a whole copy of the object in an annotation. */
function withoutBulk(object: KubeObject): KubeObject {
  delete object.metadata.managedFields;
  delete object.metadata.annotations?.['kubectl.kubernetes.io/last-applied-configuration'];
  return object;
}
