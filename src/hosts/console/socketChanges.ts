import type { OpenChanges } from '../../kube/watch.ts';
import { t } from '../../text/translate.ts';

/** One socket for each watch, as the console's own pages do. Its subprotocols carry any impersonation. */
export function changesOverSockets(apiUrl: string, subprotocols: string[]): OpenChanges {
  return async function* (path, _query, signal) {
    const socket = new WebSocket(apiUrl.replace(/^http/, 'ws') + path, subprotocols);
    const reader = new ReadableStream<string>({
      start(events) {
        const fail = () => events.error(new Error(t('The connection to the console was lost.')));
        signal.addEventListener('abort', fail);
        socket.onmessage = ({ data }: MessageEvent<string>) => events.enqueue(data);
        socket.onclose = fail;
        // The console drops the socket without a word when the API server ends a watch.
        socket.onopen = () => (socket.onclose = () => events.close());
      },
    }).getReader();
    try {
      for (let event = await reader.read(); !event.done; event = await reader.read()) yield event.value;
    } finally {
      Object.assign(socket, { onopen: null, onmessage: null, onclose: null }).close();
    }
  };
}
