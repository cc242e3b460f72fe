import { fromBase64 } from '../../text/base64.ts';
import { fieldOf, textAt } from '../../text/json.ts';
import { Csvs } from '../kinds.ts';
import type { Csv } from '../types.ts';
import { withProperCase } from './describeCsv.ts';
import type { BundleDocument } from './fileCatalog.ts';

export const BUNDLE_OBJECT = 'olm.bundle.object';
export const CSV_METADATA = 'olm.csv.metadata';

export interface Property {
  type: string;
  value?: unknown;
}

export const encodedObjects = ({ properties }: BundleDocument): string[] =>
  properties.filter(({ type }) => type === BUNDLE_OBJECT).map(({ value }) => textAt(value, 'data') ?? '');

export const versionOfBundle = ({ properties }: BundleDocument): string | undefined =>
  textAt(properties.find(({ type }) => type === 'olm.package')?.value, 'version');

export function embeddedCsv(document: BundleDocument): Csv | undefined {
  for (const data of encodedObjects(document)) {
    // Most of a catalog is CRDs, which this spares from parsing.
    if (!atob(data).includes(Csvs.kind)) continue;
    const object: unknown = JSON.parse(fromBase64(data));
    if (fieldOf(object, 'kind') === Csvs.kind) return withProperCase(object as Csv);
  }
  return undefined;
}

/** Newer catalogs hold only this much of a CSV. */
export function csvFromMetadata(document: BundleDocument): Csv | undefined {
  const { name, properties, relatedImages } = document;
  const metadata = properties.find(({ type }) => type === CSV_METADATA)?.value;
  if (!metadata) return undefined;
  const { annotations, labels, crdDescriptions, apiServiceDefinitions, ...rest } = metadata as Record<
    string,
    object | undefined
  >;
  const spec = {
    ...rest,
    version: versionOfBundle(document),
    relatedImages,
    customresourcedefinitions: crdDescriptions,
    apiservicedefinitions: apiServiceDefinitions,
  };
  return {
    apiVersion: Csvs.apiVersion,
    kind: Csvs.kind,
    metadata: { name, annotations, labels },
    spec,
  } as Csv;
}
