import { createHash } from 'node:crypto';
import type { Labels, Manifest } from '../../kube/objects.ts';
import type { BundleDescription } from '../../model/bundle.ts';
import {
  BUNDLE_OBJECT,
  CSV_METADATA,
  csvFromMetadata,
  embeddedCsv,
  encodedObjects,
  versionOfBundle,
  type Property,
} from '../../olm/bundle/bundleCsv.ts';
import { describeCsv } from '../../olm/bundle/describeCsv.ts';
import type { BundleDocument } from '../../olm/bundle/fileCatalog.ts';
import { isVersion } from '../../olm/bundle/versionRange.ts';
import type { Icon } from '../../olm/types.ts';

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

export const manifestsOf = (document: BundleDocument): Manifest[] =>
  encodedObjects(document).map((data) => JSON.parse(Buffer.from(data, 'base64').toString()) as Manifest);

export function readBundle(document: BundleDocument, manifests: Bundle['manifests']): Bundle {
  const { name, properties, relatedImages } = document;
  const version = versionOfBundle(document);
  if (!version || !isVersion(version))
    throw new Error(`bundle ${name} has no olm.package property with a valid version`);
  const url = relatedImages.find(({ image }) => image?.includes('://'));
  if (url)
    throw new Error(`bundle ${name} has related image "${url.image ?? ''}", which is no image reference`);
  const embedded = embeddedCsv(document);
  const csv = embedded ?? csvFromMetadata(document);
  if (!csv) throw new Error(`bundle ${name} holds no ClusterServiceVersion`);
  return {
    name,
    packageName: document.package,
    version,
    // Unpack Jobs name a bundle by its image.
    image:
      document.image ||
      `bundles.invalid/${createHash('sha256').update(`${document.package}/${name}`).digest('hex')}`,
    properties: properties.filter(({ type }) => type !== BUNDLE_OBJECT && type !== CSV_METADATA),
    description: describeCsv(csv),
    labels: csv.metadata.labels,
    icon: csv.spec.icon?.[0],
    metadataOnly: !embedded,
    manifests,
  };
}
