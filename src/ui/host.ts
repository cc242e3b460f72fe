import { createContext, useContext } from 'react';
import type { KubeClient } from '../kube/client.ts';
import type { CollectionStore } from '../kube/collectionStore.ts';
import type { KubeObject } from '../kube/objects.ts';
import type { Observer } from '../observer/observer.ts';
import type { PackageSummary } from '../olm/catalogSummary.ts';
import type { Lifecycle } from '../olm/lifecycle.ts';
import type { PackageId } from '../olm/packages.ts';
import type { ReadOffer } from '../olm/v1/types.ts';

export interface Catalog {
  packages: PackageSummary[];
  /** The whole list of PackageManifests came to the browser, so it should be read again rarely. */
  costly?: boolean;
  /** More catalogs are on their way. */
  partial?: boolean;
}

/** All that the pages need from the place where they run. */
export interface Host {
  client: KubeClient;
  store: CollectionStore;
  /** Of the same cluster; `client` and `store` are its own. */
  observer: Observer;
  /** The router path that the pages are under. */
  basePath: string;
  /** The namespace that the user has narrowed the pages to. */
  activeNamespace?: string;
  /** Where to look for a user who may not list namespaces. */
  knownNamespaces: string[];
  fetchCatalog: (namespace: string | undefined) => Promise<Catalog>;
  readOffer: ReadOffer;
  /** Of a CatalogSource's package, where the host has a way to it. */
  fetchLifecycle?: (id: PackageId) => Promise<Lifecycle | null>;
  /** The host's own page for any object, if it has one. */
  objectPath?: (object: KubeObject) => string;
  /** Without it, icons are read through the client. */
  iconUrl?: (namespace: string, packageName: string, version: string) => string;
}

export const HostContext = createContext<Host | undefined>(undefined);

export function useHost(): Host {
  const host = useContext(HostContext);
  if (!host) throw new Error('The pages need a Host.');
  return host;
}
