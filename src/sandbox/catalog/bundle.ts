import { createHash } from 'node:crypto';
import type { Labels, Manifest } from '../../kube/objects';
import { Csvs } from '../../olm/kinds';
import type { BundleDescription, Csv } from '../../olm/types';
import { isVersion } from '../../olm/versionRange';
import { fieldOf, textAt } from '../../text/json';
import { describeCsv, withProperCase } from './describeCsv';
import type { BundleDocument } from './schema';

export interface Icon {
  base64data?: string;
  mediatype?: string;
}

export interface Property {
  type: string;
  value?: unknown;
}

/** What stays in memory of a bundle. Its manifests are read again when it is installed. */
export interface Bundle {
  name: string;
  packageName: string;
  version: string;
  image: string;
  properties: Property[];
  description: BundleDescription;
  labels?: Labels;
  icon?: Icon;
  /** Set where the catalog holds only `olm.csv.metadata`, and the manifests are in the image alone. */
  metadataOnly: boolean;
  manifests: () => Promise<Manifest[]>;
}

const OBJECT = 'olm.bundle.object';
const METADATA = 'olm.csv.metadata';

const encodedObjects = ({ properties }: BundleDocument) =>
  properties.filter(({ type }) => type === OBJECT).map(({ value }) => textAt(value, 'data') ?? '');

export const manifestsOf = (document: BundleDocument): Manifest[] =>
  encodedObjects(document).map((data) => JSON.parse(Buffer.from(data, 'base64').toString()) as Manifest);

export function readBundle(document: BundleDocument, manifests: Bundle['manifests']): Bundle {
  const { name, properties, relatedImages } = document;
  const version = textAt(properties.find(({ type }) => type === 'olm.package')?.value, 'version');
  if (!version || !isVersion(version))
    throw new Error(`bundle ${name} has no olm.package property with a valid version`);
  const url = relatedImages.find(({ image }) => image?.includes('://'));
  if (url)
    throw new Error(`bundle ${name} has related image "${url.image ?? ''}", which is no image reference`);
  const embedded = findCsv(document);
  const csv = embedded ?? csvFromMetadata(document, version);
  return {
    name,
    packageName: document.package,
    version,
    // Unpack Jobs name a bundle by its image.
    image:
      document.image ||
      `bundles.invalid/${createHash('sha256').update(`${document.package}/${name}`).digest('hex')}`,
    properties: properties.filter(({ type }) => type !== OBJECT && type !== METADATA),
    description: describeCsv(csv),
    labels: csv.metadata.labels,
    icon: csv.spec.icon?.[0],
    metadataOnly: !embedded,
    manifests,
  };
}

function findCsv(document: BundleDocument): Csv | undefined {
  for (const data of encodedObjects(document)) {
    const bytes = Buffer.from(data, 'base64');
    // Most of a catalog is CRDs, which this spares from parsing.
    if (!bytes.includes(Csvs.kind)) continue;
    const object: unknown = JSON.parse(bytes.toString());
    if (fieldOf(object, 'kind') === Csvs.kind) return withProperCase(object as Csv);
  }
  return undefined;
}

function csvFromMetadata({ name, properties, relatedImages }: BundleDocument, version: string): Csv {
  const metadata = properties.find(({ type }) => type === METADATA)?.value;
  if (!metadata) throw new Error(`bundle ${name} holds no ClusterServiceVersion`);
  const { annotations, labels, crdDescriptions, apiServiceDefinitions, ...rest } = metadata as Record<
    string,
    object | undefined
  >;
  const spec = {
    ...rest,
    version,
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
