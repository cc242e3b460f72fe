import type { IncomingMessage } from 'node:http';
import { ApiError } from '../kube/transport.ts';

/** SameSite cookies still come along from another port of the same host, so the origin is checked too. */
export function expectSameOrigin({ headers, url = '' }: IncomingMessage): void {
  const { origin, host } = headers;
  const foreignOrigin = origin !== undefined && (!URL.canParse(origin) || new URL(origin).host !== host);
  const foreignApiCall = url.startsWith('/api/') && /-site$/.test(String(headers['sec-fetch-site']));
  if (foreignOrigin || foreignApiCall) throw new ApiError(403, 'Requests from another origin are refused.');
}
