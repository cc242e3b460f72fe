import type { Query } from '../../kube/query.ts';
import type { Watch, WatchEvent } from '../../kube/watch.ts';
import { HEARTBEAT_MS, RECONNECT_CODE, type WatchReply, type WatchRequest } from '../../server/protocol.ts';
import { parseExact } from '../../text/exactJson.ts';
import { t } from '../../text/translate.ts';

/** Carries every watch over one socket, and starts them all again when that had to be reopened. */
export function watchOverSocket(openSocket: () => WebSocket): Watch {
  const watches = new Map<number, { query: Query; emit: (event: WatchEvent) => void }>();
  let socket: WebSocket | undefined;
  let silence: ReturnType<typeof setTimeout> | undefined;
  let lastId = 0;
  let failures = 0;

  function send(request: WatchRequest) {
    if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(request));
  }

  function expectSignOfLife() {
    clearTimeout(silence);
    silence = setTimeout(reconnect, 2.5 * HEARTBEAT_MS);
  }

  function connect() {
    socket = openSocket();
    expectSignOfLife();
    socket.onopen = () => watches.forEach(({ query }, id) => send({ id, query }));
    socket.onclose = ({ code }) => (code === RECONNECT_CODE ? connect() : reconnect());
    socket.onmessage = ({ data }: MessageEvent<string>) => {
      failures = 0;
      expectSignOfLife();
      const { id = 0, event } = parseExact(data) as WatchReply;
      if (event) watches.get(id)?.emit(event);
    };
  }

  function reconnect() {
    clearTimeout(silence);
    if (socket) Object.assign(socket, { onclose: null, onmessage: null }).close();
    const message = t(
      'The operator-hub server does not answer. If it was restarted, open the URL that it printed.',
    );
    watches.forEach(({ emit }) => emit({ type: 'failed', code: 0, message }));
    setTimeout(connect, Math.min(250 * 2 ** failures++, 4000));
  }

  return (query, emit) => {
    const id = ++lastId;
    watches.set(id, { query, emit });
    if (socket) send({ id, query });
    else connect();
    return () => {
      watches.delete(id);
      send({ id });
    };
  };
}
