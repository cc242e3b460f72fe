import type { KubeClient } from '../kube/client.ts';
import { listableKinds } from '../kube/discovery.ts';
import { Crds, groupOf, kindDefinedBy, resourceNameOf, type Kind } from '../kube/kinds.ts';
import { schemaOf, type Manifest, type Schema } from '../kube/objects.ts';
import { ignoring } from '../kube/transport.ts';
import type { ApiDescription } from '../model/bundle.ts';
import { examplesOf } from '../olm/bundle/wishes.ts';
import { apisOf } from '../olm/classic/csv.ts';
import { resourceName } from '../olm/classic/status/apis.ts';
import type { Csv } from '../olm/types.ts';
import { t } from '../text/translate.ts';
import { specField, type Field } from './field.ts';
import { hintsFrom } from './hints.ts';

/** All that an instance's pages need to know of its kind. */
export interface InstanceApi {
  kind: Kind<Manifest>;
  title: string;
  description?: ApiDescription;
  /** Absent for an aggregated API, and for a user who may not read CRDs. */
  schema?: Schema;
  csv?: Csv;
  examples: Manifest[];
}

/** `name` is `plural.group`. It takes the version of the bundle's example, if that is served. */
export async function describeApi(
  client: KubeClient,
  name: string,
  providing: Promise<Csv | undefined>,
  wanted?: string,
): Promise<InstanceApi> {
  const [crd, csv] = await Promise.all([client.find(Crds, name).catch(ignoring(403)), providing]);
  const preferred =
    (crd && kindDefinedBy(crd)) ??
    (await listableKinds(client)).find((kind) => resourceNameOf(kind) === name);
  if (!preferred) throw new Error(t('The cluster does not serve {{name}}.', { name }));
  const all = examplesOf(csv?.metadata ?? {}).filter(
    (example) => example.kind === preferred.kind && groupOf(example) === groupOf(preferred),
  );
  const served = crd?.spec?.versions
    ?.filter((version) => version.served)
    .map((version) => `${groupOf(preferred)}/${version.name}`) ?? [preferred.apiVersion];
  const fitting =
    all.find((example) => example.apiVersion === preferred.apiVersion) ??
    all.find((example) => served.includes(example.apiVersion));
  const apiVersion =
    (wanted && served.includes(wanted) ? wanted : fitting?.apiVersion) ?? preferred.apiVersion;
  const version = apiVersion.split('/')[1];
  const described = (csv ? apisOf(csv.spec, 'owned') : []).filter((api) => resourceName(api) === name);
  const description = described.find((api) => api.version === version) ?? described[0];
  return {
    kind: { ...preferred, apiVersion } as Kind<Manifest>,
    title: description?.displayName || preferred.kind,
    description,
    schema: crd && schemaOf(crd, version),
    csv,
    examples: all.filter((example) => example.apiVersion === apiVersion),
  };
}

/** The spec, then the status. */
export const rootFieldsOf = ({
  schema,
  description,
}: Pick<InstanceApi, 'schema' | 'description'>): [Field, Field] => [
  specField(schema, description?.specDescriptors),
  {
    path: ['status'],
    schema: schema?.properties?.status ?? {},
    hints: hintsFrom(description?.statusDescriptors),
    required: false,
  },
];
