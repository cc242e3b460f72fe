import type { CatalogReader, PackageRef, Parts } from '../catalog/reader.ts';
import type { PackageSummary } from '../catalog/summary.ts';
import type { Query } from '../kube/query.ts';
import type { WatchEvent } from '../kube/watch.ts';

// What the server and its page say to each other. This file runs in both.

export const KUBERNETES_PATH = '/api/kubernetes';
export const WATCH_PATH = '/api/watch';
export const CATALOG_PATH = '/api/catalog';
export const OFFER_PATH = '/api/offer';
export const ICON_PATH = '/api/icon';
export const SESSION_PATH = '/api/session';
export const AUTH_PATHS = {
  oidc: '/auth/login',
  callback: '/auth/callback',
  token: '/auth/token',
  logout: '/auth/logout',
};

export interface Session {
  cluster: string;
  /** The kubeconfig's namespace, where a user who may not list namespaces starts. */
  namespace?: string;
  /** Shown across the top of every page. */
  notice?: string;
  /** Who is logged in, where there is a login. */
  user?: string;
  /** Set while nobody is. A token can always be pasted. */
  login?: { oidc: boolean };
}

/** A message with no query ends that watch. */
export interface WatchRequest {
  id: number;
  query?: Query;
}

/** The server sends an empty message as a sign of life. */
export interface WatchReply {
  id?: number;
  event?: WatchEvent;
}

export const HEARTBEAT_MS = 15_000;

/** Closes a socket that should be opened again at once: "service restart". */
export const RECONNECT_CODE = 1012;

/** `true` on a summary that lacks a catalog which is still being read. */
export const PARTIAL_HEADER = 'x-operator-hub-partial';

/** The server has the icons of CatalogSources. The version only makes browsers fetch a changed one. */
export const iconUrl = (
  { catalogNamespace, seenFrom, name }: PackageRef,
  version: string,
): string | undefined =>
  catalogNamespace &&
  `${ICON_PATH}/${encodeURIComponent(seenFrom ?? catalogNamespace)}/${encodeURIComponent(name)}?v=${encodeURIComponent(version)}`;

/** What the server has cached: the summary, and the packages of ClusterCatalogs. */
export const catalogsOver = (get: (url: string) => Promise<Response>): CatalogReader => ({
  async list(namespace) {
    const response = await get(
      namespace ? `${CATALOG_PATH}?namespace=${encodeURIComponent(namespace)}` : CATALOG_PATH,
    );
    return {
      packages: (await response.json()) as PackageSummary[],
      partial: response.headers.get(PARTIAL_HEADER) === 'true',
    };
  },
  async read<Part extends keyof Parts>(part: Part, { catalog, name, bundle = '' }: PackageRef) {
    const response = await get(
      `${OFFER_PATH}?${new URLSearchParams({ part, catalog, name, bundle }).toString()}`,
    );
    return (await response.json()) as Parts[Part] | null;
  },
});
