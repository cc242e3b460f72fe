import type { Labels } from '../../kube/objects.ts';
import type { ApiDescription, ApiDescriptions, BundleDescription } from '../../model/bundle.ts';
import { imagesOf } from '../classic/csv.ts';
import type { Csv } from '../types.ts';

/** Go leaves empty strings and lists out of its JSON. */
export function omitEmpty<T extends object>(object: T): T {
  const isEmpty = (value: unknown) =>
    value === undefined || value === null || value === '' || (Array.isArray(value) && !value.length);
  return Object.fromEntries(Object.entries(object).filter(([, value]) => !isEmpty(value))) as T;
}

/** Go reads a null annotation as an empty string. */
export const stringValues = (labels: Record<string, string | null> | null | undefined): Labels =>
  Object.fromEntries(Object.entries(labels ?? {}).map(([key, value]) => [key, value ?? '']));

function describeApis(apis: ApiDescriptions | undefined, aggregated: boolean): ApiDescriptions {
  const describe = ({ name, group, version, kind, displayName, description }: ApiDescription) => ({
    ...{ name: '', version: '', kind: '' },
    ...omitEmpty({ name, group: aggregated ? group : undefined, version, kind, displayName, description }),
  });
  return omitEmpty({ owned: apis?.owned?.map(describe), required: apis?.required?.map(describe) });
}

const FIELDS = [
  'displayName',
  'minKubeVersion',
  'installModes',
  'nativeAPIs',
  'relatedImages',
  'customresourcedefinitions',
  'apiservicedefinitions',
  'keywords',
  'links',
  'maintainers',
  'maturity',
  'provider',
  'description',
];

/** Go matches field names whatever their case, and bundles rely on it. */
export function withProperCase(csv: Csv): Csv {
  const proper = (key: string) => FIELDS.find((field) => field.toLowerCase() === key.toLowerCase()) ?? key;
  return {
    ...csv,
    spec: Object.fromEntries(Object.entries(csv.spec).map(([key, value]) => [proper(key), value])),
  };
}

/** A CSV as OLM's package server describes it. */
export function describeCsv(csv: Csv): BundleDescription {
  const { spec } = csv;
  const annotations = stringValues(csv.metadata.annotations);
  return omitEmpty({
    displayName: spec.displayName,
    version: spec.version,
    provider: omitEmpty({ name: spec.provider?.name, url: spec.provider?.url }),
    annotations: Object.keys(annotations).length > 0 ? annotations : undefined,
    keywords: spec.keywords,
    links: spec.links?.map(({ name, url }) => omitEmpty({ name, url })),
    maintainers: spec.maintainers?.map(({ name, email }) => omitEmpty({ name, email })),
    maturity: spec.maturity,
    description: spec.description,
    installModes: spec.installModes,
    customresourcedefinitions: describeApis(spec.customresourcedefinitions, false),
    apiservicedefinitions: describeApis(spec.apiservicedefinitions, true),
    nativeApis: spec.nativeAPIs,
    minKubeVersion: spec.minKubeVersion,
    relatedImages: imagesOf(csv),
  });
}
