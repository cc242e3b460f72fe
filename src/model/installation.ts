import type { KubeObject, Pod } from '../kube/objects.ts';
import type { Check } from './state.ts';

/** Classic OLM knows an installation by namespace and name. OLM v1's names are unique in the cluster. */
export type InstallationId =
  { olm?: 'classic'; namespace: string; name: string } | { olm: 'v1'; namespace?: string; name: string };

/** Where the description of an API comes from: a CSV as `namespace/name`, or a ClusterExtension. */
export type Provider = Partial<Record<'csv' | 'extension', string>>;

export interface OfferedApi {
  /** As `plural.group`. */
  name: string;
  kind?: string;
  title?: string;
  description?: string;
}

/** The bundle that is installed. */
export interface Release {
  name: string;
  /** The object that records it. */
  object: KubeObject;
  maxOpenShift?: string;
}

/** One installed operator, of either OLM. */
export interface Installation {
  olm: 'classic' | 'v1';
  name: string;
  /** Where it runs. */
  namespace: string;
  title: string;
  packageName?: string;
  /** The catalog that it follows, as `namespace/name`, where it names exactly one. */
  catalog?: string;
  version?: string;
  release?: Release;
  /** The namespaces that it watches, as an OperatorGroup lists them. */
  targets: string[];
  apis: OfferedApi[];
  provider: Provider;
  consolePlugins: string[];
  pods: Pod[];
  /** The images that it declares, whether or not a pod runs them. */
  images: string[];
  /** Each of its objects, causes before their symptoms. */
  progress: Check[];
  /** One version of it runs, with all its APIs and pods. An upgrade may still wait, or be blocked. */
  running: boolean;
  /** It runs, and OLM has applied all that it was allowed to. */
  settled: boolean;
  /** The user cannot read its namespace, so little is known of it. */
  outOfSight?: boolean;
}

export const installationId = (id: InstallationId): InstallationId =>
  id.olm === 'v1' ? { olm: id.olm, name: id.name } : { namespace: id.namespace, name: id.name };

export const installationKey = (id: InstallationId): string =>
  id.olm === 'v1' ? id.name : `${id.namespace}/${id.name}`;
