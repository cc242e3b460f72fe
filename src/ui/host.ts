import { createContext, useContext } from 'react';
import type { CatalogReader } from '../catalog/reader.ts';
import type { KubeClient } from '../kube/client.ts';
import type { CollectionStore } from '../kube/collectionStore.ts';
import type { KubeObject } from '../kube/objects.ts';
import type { Observer } from '../observer/observer.ts';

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
  catalogs: CatalogReader;
  /** The host's own page for any object, if it has one. */
  objectPath?: (object: KubeObject) => string;
}

export const HostContext = createContext<Host | undefined>(undefined);

export function useHost(): Host {
  const host = useContext(HostContext);
  if (!host) throw new Error('The pages need a Host.');
  return host;
}
