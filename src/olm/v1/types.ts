import { clusterKind } from '../../kube/kinds.ts';
import type { Condition, Conditioned, KubeObject, LabelSelector } from '../../kube/objects.ts';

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

export const packageOfExtension = ({ spec }: ClusterExtension): string =>
  spec.source.catalog?.packageName ?? '';
