import { jsonOrUndefined, textAt } from '../text/json.ts';

export interface KubeRequest {
  method?: string;
  headers?: Record<string, string>;
  body?: string;
  signal?: AbortSignal;
}

/** Sends a request to a path of the API server, as the user. Each host supplies its own. */
export type Transport = (path: string, request?: KubeRequest) => Promise<Response>;

export class ApiError extends Error {
  readonly code: number;
  readonly retryAfterSeconds?: number;
  /** The API server's Status, with the fields that it found fault with. */
  readonly status?: unknown;

  constructor(code: number, message: string, retryAfterSeconds?: number, status?: unknown) {
    super(message);
    this.code = code;
    this.retryAfterSeconds = retryAfterSeconds;
    this.status = status;
  }
}

export const hasCode = (error: unknown, ...codes: number[]): boolean =>
  error instanceof ApiError && codes.includes(error.code);

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** A `catch` handler that turns these status codes into `undefined`. */
export function ignoring(...codes: number[]): (error: unknown) => undefined {
  return (error) => {
    if (!hasCode(error, ...codes)) throw error;
  };
}

export async function expectOk(pending: Promise<Response>): Promise<Response> {
  const response = await pending;
  if (response.ok) return response;
  const text = await response.text();
  const status = jsonOrUndefined(text);
  const message = textAt(status, 'message') ?? (text.trim().slice(0, 300) || `HTTP ${response.status}`);
  throw new ApiError(
    response.status,
    message,
    Number(response.headers.get('retry-after')) || undefined,
    status,
  );
}
