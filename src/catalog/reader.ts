import type { Package, PackageId } from '../model/package.ts';
import type { Lifecycle } from '../olm/openshift/lifecycle.ts';
import type { Csv } from '../olm/types.ts';
import type { PackageSummary } from './summary.ts';

/** The package server follows a changed CatalogSource within this time, and says nothing when it has caught up. */
export const SETTLING_MS = 60_000;

export interface Catalog {
  packages: PackageSummary[];
  /** The whole list of PackageManifests came to the browser, so it should be read again rarely. */
  costly?: boolean;
  /** More catalogs are on their way. */
  partial?: boolean;
}

export interface Parts {
  package: Package;
  /** As a data: URL. */
  icon: string;
  /** What the named bundle says of itself and its APIs. */
  csv: Csv;
  lifecycle: Lifecycle;
}

export interface PackageRef extends PackageId {
  /** A namespace from which this user sees the package, if not its catalog's. */
  seenFrom?: string;
  bundle?: string;
}

/** The catalogs of both OLMs, as one user may see them. */
export interface CatalogReader {
  /** What can be installed in a namespace, or anywhere. */
  list: (namespace?: string) => Promise<Catalog>;
  /** Null if the catalog has no such package, or does not tell that part. */
  read: <Part extends keyof Parts>(
    part: Part,
    ref: PackageRef,
    signal?: AbortSignal,
  ) => Promise<Parts[Part] | null>;
  /** Where a browser can load an icon by itself, which is quicker than reading it. */
  iconUrl?: (ref: PackageRef, version: string) => string | undefined;
  /** Only the console has a way to the lifecycles in a CatalogSource. */
  classicLifecycle?: (id: Required<PackageId>) => Promise<Lifecycle | null>;
}

/** One reader for each part. */
export type PartReaders = { [Part in keyof Parts]: () => Parts[Part] | null | Promise<Parts[Part] | null> };
