import { clusterKind } from '../../kube/kinds.ts';
import type { Condition, Conditioned, KubeObject, LabelSelector } from '../../kube/objects.ts';
import type { Lifecycle } from '../lifecycle.ts';
import type { Csv, PackageManifest } from '../types.ts';

export interface ClusterCatalog extends Conditioned {
  spec: {
    source: { type: string; image?: { ref: string; pollIntervalMinutes?: number } };
    priority?: number;
    availabilityMode?: 'Available' | 'Unavailable';
  };
  status?: {
    conditions?: Condition[];
    urls?: { base: string };
    lastUnpacked?: string;
    resolvedSource?: { type: string; image?: { ref: string } };
  };
}

export interface ExtensionSource {
  packageName: string;
  /** Exact, or a range. */
  version?: string;
  channels?: string[];
  selector?: LabelSelector;
  upgradeConstraintPolicy?: 'CatalogProvided' | 'SelfCertified';
}

export interface ClusterExtension extends KubeObject {
  spec: {
    namespace: string;
    serviceAccount?: { name: string };
    source: { sourceType: string; catalog?: ExtensionSource };
    config?: { configType: 'Inline'; inline?: { watchNamespace?: string } };
  };
  status?: { conditions?: Condition[]; install?: { bundle: { name: string; version: string } } };
}

const API = 'olm.operatorframework.io/v1';

export const ClusterCatalogs = clusterKind<ClusterCatalog>(API, 'ClusterCatalog');
export const ClusterExtensions = clusterKind<ClusterExtension>(API, 'ClusterExtension');

/** On all that an extension installs. It holds the extension's name. */
export const EXTENSION_LABEL = 'olm.operatorframework.io/owner-name';
export const CATALOG_NAME_LABEL = 'olm.operatorframework.io/metadata.name';

/** Stands where a CatalogSource has its namespace. No namespace can have a dot in its name. */
export const V1_NAMESPACE = 'olm.v1';

export const isV1 = ({ catalogNamespace }: { catalogNamespace: string }): boolean =>
  catalogNamespace === V1_NAMESPACE;

export const packageOfExtension = ({ spec }: ClusterExtension): string =>
  spec.source.catalog?.packageName ?? '';

/** What the pages ask of a ClusterCatalog's package. */
export interface OfferParts {
  manifest: PackageManifest;
  /** As a data: URL, or empty. */
  icon: string;
  /** What the named bundle says of itself and its APIs. */
  csv: Csv | null;
  lifecycle: Lifecycle | null;
}

export interface OfferName {
  catalog: string;
  name: string;
  bundle?: string;
}

/** A package that is not there is a 404. */
export type ReadOffer = <Part extends keyof OfferParts>(
  part: Part,
  offer: OfferName,
) => Promise<OfferParts[Part]>;
