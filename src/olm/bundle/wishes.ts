import { groupOf } from '../../kube/kinds.ts';
import { isNamespaceName, type Labels, type Manifest } from '../../kube/objects.ts';
import type { ApiDescription } from '../../model/bundle.ts';
import type { OfferedApi } from '../../model/installation.ts';
import { groupBy } from '../../text/groupBy.ts';
import { fieldOf, isRecord, textAt } from '../../text/json.ts';
import { apiGroup, apisOf } from '../classic/csv.ts';
import { resourceName } from '../classic/status/apis.ts';
import type { Csv } from '../types.ts';
import { isLooselyTrue, looseJson, looseList } from './annotations.ts';

// What a bundle asks of whoever installs it, through its CSV's annotations. None of it is trusted.

export const INTERNAL_OBJECTS = 'operators.operatorframework.io/internal-objects';
export const CONSOLE_PLUGINS = 'console.openshift.io/plugins';

interface Annotated {
  annotations?: Labels;
}

const textsIn = (value: unknown): Labels =>
  Object.fromEntries(
    Object.entries(isRecord(value) ? value : {}).filter(
      (entry): entry is [string, string] => typeof entry[1] === 'string',
    ),
  );

/** Only a template's name, labels and annotations count. */
export function namespaceTemplate({
  annotations = {},
}: Annotated): { name: string; labels: Labels; annotations: Labels } | undefined {
  const metadata = fieldOf(
    looseJson(annotations['operatorframework.io/suggested-namespace-template']),
    'metadata',
  );
  const name = textAt(metadata, 'name');
  return name && isNamespaceName(name)
    ? {
        name,
        labels: textsIn(fieldOf(metadata, 'labels')),
        annotations: textsIn(fieldOf(metadata, 'annotations')),
      }
    : undefined;
}

export const suggestedNamespace = (bundle: Annotated): string | undefined =>
  [namespaceTemplate(bundle)?.name, bundle.annotations?.['operatorframework.io/suggested-namespace']].find(
    (name) => name !== undefined && isNamespaceName(name),
  );

export const wantsMonitoring = ({ annotations = {} }: Annotated): boolean =>
  isLooselyTrue(annotations['operatorframework.io/cluster-monitoring'] ?? '');

export const consolePluginsOf = ({ annotations = {} }: Annotated): string[] =>
  looseList(annotations[CONSOLE_PLUGINS]).filter(isNamespaceName);

export const forbidsDeletingInstances = ({ annotations = {} }: Annotated): boolean =>
  isLooselyTrue(annotations['console.openshift.io/disable-operand-delete'] ?? '');

/** Each API once, without those that the operator keeps for itself. */
export function offeredApisOf(csv: Csv): OfferedApi[] {
  const internal = looseList(csv.metadata.annotations?.[INTERNAL_OBJECTS]);
  const apis = apisOf(csv.spec, 'owned').filter((api) => !internal.includes(resourceName(api)));
  return [...groupBy(apis, resourceName)].map(([name, [{ kind, displayName, description }]]) => ({
    name,
    kind,
    title: displayName || kind,
    description,
  }));
}

const isObjectOfKind = (value: unknown): value is Manifest =>
  textAt(value, 'kind') !== undefined && textAt(value, 'apiVersion') !== undefined;

const withMetadata = (object: Manifest): Manifest => ({
  ...object,
  metadata: isRecord(object.metadata) ? object.metadata : { name: '' },
});

export const examplesOf = ({ annotations = {} }: Annotated): Manifest[] =>
  [looseJson(annotations['alm-examples'])].flat().filter(isObjectOfKind).map(withMetadata);

/** What to do first. The link wins, and the resource must be one of the operator's own kinds. */
export function initializationOf(csv: Csv): { link?: string; api?: ApiDescription; resource?: Manifest } {
  const { annotations = {} } = csv.metadata;
  const resource = looseJson(annotations['operatorframework.io/initialization-resource']);
  const api = isObjectOfKind(resource)
    ? apisOf(csv.spec, 'owned').find(
        (owned) => owned.kind === resource.kind && apiGroup(owned) === groupOf(resource),
      )
    : undefined;
  return {
    link: annotations['operatorframework.io/initialization-link'],
    api,
    resource: api && withMetadata(resource as Manifest),
  };
}
