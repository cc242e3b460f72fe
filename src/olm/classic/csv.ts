import { containersOf, type KubeObject } from '../../kube/objects.ts';
import type { ApiDescription, BundleFacts } from '../../model/bundle.ts';
import { fieldOf, jsonOrUndefined, textAt } from '../../text/json.ts';
import type { Csv } from '../types.ts';

export const COPIED_FROM = 'olm.copiedFrom';
export const ALONGSIDE = 'operatorframework.io/installed-alongside-';
export const PROPERTIES = 'operatorframework.io/properties';

/** OLM copies a CSV into every namespace that the operator watches. A copy is not an install. */
export const isCopied = (csv: Csv): boolean =>
  csv.metadata.labels?.[COPIED_FROM] !== undefined || csv.status?.reason === 'Copied';

/** The values of one type in a list of properties, which OLM writes as JSON. */
export function valuesIn(json: string | undefined, type: string): unknown[] {
  const properties = fieldOf(jsonOrUndefined(json), 'properties');
  return (Array.isArray(properties) ? properties : [])
    .filter((property) => fieldOf(property, 'type') === type)
    .map((property) => fieldOf(property, 'value'));
}

export const propertiesOf = ({ metadata }: Csv, type: string): unknown[] =>
  valuesIn(metadata.annotations?.[PROPERTIES], type);

export const packageInProperties = (json: string | undefined): string | undefined =>
  textAt(valuesIn(json, 'olm.package')[0], 'packageName');

export const packageOfCsv = ({ metadata }: Csv): string | undefined =>
  packageInProperties(metadata.annotations?.[PROPERTIES]);

export function apisOf(bundle: BundleFacts, relation: 'owned' | 'required'): ApiDescription[] {
  return [
    ...(bundle.customresourcedefinitions?.[relation] ?? []),
    ...(bundle.apiservicedefinitions?.[relation] ?? []),
  ];
}

export const apiGroup = (api: ApiDescription): string =>
  api.group ?? api.name.slice(api.name.indexOf('.') + 1);

/** The spelling of an OperatorGroup's `olm.providedAPIs`. */
export const apiId = (api: ApiDescription): string => `${api.kind}.${api.version}.${apiGroup(api)}`;

export const deploymentsOf = (csv: Csv) => csv.spec.install?.spec?.deployments ?? [];

export function imagesOf(csv: Csv): string[] {
  const containers = deploymentsOf(csv).flatMap(({ spec }) => containersOf(spec.template?.spec));
  return [...new Set([...containers, ...(csv.spec.relatedImages ?? [])].map(({ image }) => image ?? ''))];
}

/** OLM notes on a CRD each CSV that installed it, as `namespace/name`, and is slow to forget those that have gone. */
export const installedAlongside = ({ metadata }: KubeObject): string[] =>
  Object.entries(metadata.annotations ?? {}).flatMap(([key, place]) =>
    key.startsWith(ALONGSIDE) ? [place] : [],
  );
