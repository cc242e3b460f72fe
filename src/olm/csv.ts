import { fieldOf, jsonOrUndefined, textAt } from '../text/json';
import type { ApiDescription, BundleFacts, Csv } from './types';

export const COPIED_FROM = 'olm.copiedFrom';
export const PROPERTIES = 'operatorframework.io/properties';

/** OLM copies a CSV into every namespace that the operator watches. A copy is not an install. */
export const isCopied = (csv: Csv): boolean =>
  csv.metadata.labels?.[COPIED_FROM] !== undefined || csv.status?.reason === 'Copied';

export const packageOfCsv = ({ metadata }: Csv): string | undefined =>
  packageInProperties(metadata.annotations?.[PROPERTIES]);

export function packageInProperties(json: string | undefined): string | undefined {
  const properties = fieldOf(jsonOrUndefined(json), 'properties');
  const property: unknown = Array.isArray(properties)
    ? properties.find((candidate) => fieldOf(candidate, 'type') === 'olm.package')
    : undefined;
  return textAt(property, 'value', 'packageName');
}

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
