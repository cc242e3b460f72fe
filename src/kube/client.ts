import { parseExact } from '../text/exactJson.ts';
import { groupOf, type Kind } from './kinds.ts';
import type { KubeObject } from './objects.ts';
import { pause } from './pause.ts';
import { acceptHeader, queryPath, resourcePath, withKind, type Query } from './query.ts';
import { ApiError, expectOk, ignoring, type KubeRequest, type Transport } from './transport.ts';

export interface Access {
  verb: string;
  kind: Kind;
  namespace?: string;
}

/** Anything that names one object. */
export interface Target {
  metadata: { name: string; namespace?: string; uid?: string; resourceVersion?: string };
}

export interface WriteOptions {
  dryRun?: 'All';
  /** What becomes of fields that the schema does not know: an error, or dropped in silence. */
  fieldValidation?: 'Strict' | 'Ignore';
}

const searchOf = (options?: WriteOptions) =>
  options ? `?${new URLSearchParams({ ...options }).toString()}` : '';

const REQUEST_TIMEOUT_MS = 60_000;
const THROTTLED = { attempts: 4, longestSeconds: 5 };

const pathOf = (kind: Kind, { metadata }: Target) => resourcePath(kind, metadata.namespace, metadata.name);

export class KubeClient {
  readonly transport: Transport;

  constructor(transport: Transport) {
    this.transport = transport;
  }

  async json<T>(path: string, request: KubeRequest = {}): Promise<T> {
    const signal = request.signal ?? AbortSignal.timeout(REQUEST_TIMEOUT_MS);
    for (let attempt = 1; ; attempt++) {
      try {
        return parseExact(await (await expectOk(this.transport(path, { ...request, signal }))).text()) as T;
      } catch (error) {
        // The API server sheds load before it acts, so a write is safe to send again too.
        const seconds =
          error instanceof ApiError && error.code === 429 ? (error.retryAfterSeconds ?? 1) : Infinity;
        if (seconds > THROTTLED.longestSeconds || attempt === THROTTLED.attempts) throw error;
        await pause(seconds * 1000, signal);
      }
    }
  }

  async list<T extends KubeObject>(query: Query<T>): Promise<T[]> {
    return (await this.listWithVersion(query)).items;
  }

  async listWithVersion<T extends KubeObject>(query: Query<T>, params?: Record<string, string>) {
    const list = await this.json<{ metadata: { resourceVersion?: string }; items: T[] | null }>(
      queryPath(query, params),
      { headers: { accept: acceptHeader(query, 'list') } },
    );
    const items = (list.items ?? []).map((item) => withKind(query.kind, item));
    return { items, resourceVersion: list.metadata.resourceVersion ?? '' };
  }

  find<T extends KubeObject>(kind: Kind<T>, name: string, namespace?: string): Promise<T | undefined> {
    return this.json<T>(resourcePath(kind, namespace, name)).catch(ignoring(404));
  }

  create<T extends KubeObject>(kind: Kind<T>, object: T, options?: WriteOptions): Promise<T> {
    return this.write('POST', resourcePath(kind, object.metadata.namespace) + searchOf(options), object);
  }

  replace<T extends KubeObject>(kind: Kind<T>, object: T, subresource?: 'status'): Promise<T> {
    return this.write('PUT', pathOf(kind, object) + (subresource ? `/${subresource}` : ''), object);
  }

  patch<T extends KubeObject>(
    kind: Kind<T>,
    target: Target,
    mergePatch: object,
    options?: WriteOptions,
  ): Promise<T> {
    return this.write(
      'PATCH',
      pathOf(kind, target) + searchOf(options),
      mergePatch,
      'application/merge-patch+json',
    );
  }

  /** Deletes the object with this UID, never a later one of the same name. Already gone counts as done. */
  async delete(kind: Kind, target: Target, resourceVersion?: string): Promise<void> {
    const options = {
      propagationPolicy: 'Background',
      preconditions: { uid: target.metadata.uid, resourceVersion },
    };
    await this.write('DELETE', pathOf(kind, target), options).catch(ignoring(404));
  }

  async may({ verb, kind, namespace }: Access): Promise<boolean> {
    const review = await this.write<{ status: { allowed: boolean } }>(
      'POST',
      '/apis/authorization.k8s.io/v1/selfsubjectaccessreviews',
      { spec: { resourceAttributes: { verb, group: groupOf(kind), resource: kind.plural, namespace } } },
    );
    return review.status.allowed;
  }

  private write<T>(method: string, path: string, body: object, contentType = 'application/json'): Promise<T> {
    return this.json<T>(path, {
      method,
      headers: { 'content-type': contentType },
      body: JSON.stringify(body),
    });
  }
}
