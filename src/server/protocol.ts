import type { Query } from '../kube/query.ts';
import type { WatchEvent } from '../kube/watch.ts';
import type { PackageSummary } from '../olm/catalogSummary.ts';
import type { OfferName, OfferParts, ReadOffer } from '../olm/v1/types.ts';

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

export const catalogUrl = (namespace?: string): string =>
  namespace ? `${CATALOG_PATH}?namespace=${encodeURIComponent(namespace)}` : CATALOG_PATH;

/** The version only makes browsers fetch a changed icon. */
export const iconUrl = (namespace: string, name: string, version: string): string =>
  `${ICON_PATH}/${encodeURIComponent(namespace)}/${encodeURIComponent(name)}?v=${encodeURIComponent(version)}`;

/** The packages of ClusterCatalogs, from our server. */
export const offersOver =
  (get: (url: string) => Promise<Response>): ReadOffer =>
  async <Part extends keyof OfferParts>(part: Part, { catalog, name, bundle = '' }: OfferName) => {
    const response = await get(
      `${OFFER_PATH}?${new URLSearchParams({ part, catalog, name, bundle }).toString()}`,
    );
    return (await response.json()) as OfferParts[Part];
  };

/** `true` on a summary that lacks a catalog which is still being read. */
export const PARTIAL_HEADER = 'x-operator-hub-partial';

export const catalogIn = async (
  response: Response,
): Promise<{ packages: PackageSummary[]; partial: boolean }> => ({
  packages: (await response.json()) as PackageSummary[],
  partial: response.headers.get(PARTIAL_HEADER) === 'true',
});
