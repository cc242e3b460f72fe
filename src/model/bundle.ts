import type { Labels } from '../kube/objects.ts';

export type InstallMode = 'AllNamespaces' | 'OwnNamespace' | 'SingleNamespace' | 'MultiNamespace';

export interface GroupVersionKind {
  group: string;
  version: string;
  kind: string;
}

export interface ApiDescription {
  name: string;
  version: string;
  kind: string;
  /** Only for APIs that an APIService serves; a CRD's group is part of its name. */
  group?: string;
  displayName?: string;
  description?: string;
  specDescriptors?: Descriptor[];
  statusDescriptors?: Descriptor[];
}

/** A bundle's advice on how to show one field of its instances. */
export interface Descriptor {
  path?: string;
  displayName?: string;
  description?: string;
  'x-descriptors'?: string[];
}

export interface ApiDescriptions {
  owned?: ApiDescription[];
  required?: ApiDescription[];
}

export interface Link {
  name?: string;
  url?: string;
}

/** What a CSV's spec and a catalog both say about a bundle. */
export interface BundleFacts {
  displayName?: string;
  version?: string;
  description?: string;
  provider?: Link;
  keywords?: string[];
  links?: Link[];
  maintainers?: { name?: string; email?: string }[];
  maturity?: string;
  minKubeVersion?: string;
  installModes?: { type: InstallMode; supported: boolean }[];
  customresourcedefinitions?: ApiDescriptions;
  apiservicedefinitions?: ApiDescriptions;
}

export interface BundleDescription extends BundleFacts {
  annotations?: Labels;
  nativeApis?: GroupVersionKind[];
  relatedImages?: string[];
}
