import { Crds } from '../../../kube/kinds.ts';
import { conditionOf, nameOf, type Crd } from '../../../kube/objects.ts';
import type { Snapshot } from '../../../kube/snapshot.ts';
import type { ApiDescription } from '../../../model/bundle.ts';
import { verdict, type Check, type Verdict } from '../../../model/state.ts';
import { t } from '../../../text/translate.ts';
import type { Csv } from '../../types.ts';
import { apiGroup, apisOf } from '../csv.ts';
import type { Operator } from '../operators.ts';

export const neededApis = (csv: Csv): ApiDescription[] => [
  ...apisOf(csv.spec, 'owned'),
  ...apisOf(csv.spec, 'required'),
];

/** A CRD's name is `plural.group`; an aggregated API's is only the plural. */
export const resourceName = (api: ApiDescription) =>
  api.group ? `${api.name.split('.')[0] ?? ''}.${api.group}` : api.name;

export const servedId = (api: ApiDescription): string => `${resourceName(api)}/${api.version}`;

/** One check for each API and version that the CSV owns or requires. */
export function checkApis({ csv }: Operator, snapshot: Snapshot): Check[] {
  if (!csv) return [];
  const apis = new Map(neededApis(csv).map((api) => [servedId(api), api]));
  // Until the CSV says that all is there, a missing API is the CSV's or the plan's to explain.
  const absent = csv.status?.phase === 'Succeeded' ? 'failed' : 'progressing';
  return [...apis.values()].map((api) => ({
    kind: api.group ? 'APIService' : Crds.kind,
    name: resourceName(api),
    ...(api.group ? judgeAggregated(api, snapshot, absent) : judgeCrd(api, snapshot, absent)),
  }));
}

function judgeCrd(api: ApiDescription, snapshot: Snapshot, absent: 'failed' | 'progressing'): Verdict {
  const { name, version } = api;
  const crd = snapshot.get(Crds, name);
  if (!crd && snapshot.sees(Crds)) return verdict(absent, t('CRD {{name}} does not exist.', { name }));
  if (crd?.metadata.deletionTimestamp)
    return verdict('failed', t('CRD {{name}} is being deleted.', { name }));
  const served = crd?.spec ? serves(crd, version) : snapshot.servedApis?.has(servedId(api));
  if (served === undefined) return verdict('unknown', t('CRD {{name}} could not be read.', { name }));
  if (served) return verdict('ready', t('Established, and serves {{version}}.', { version }));
  const refusal = crd && nameConflictOf(crd);
  return refusal
    ? verdict('failed', refusal)
    : verdict(absent, t('The cluster does not serve {{name}} in version {{version}}.', { name, version }));
}

/** Why the API server will never establish this CRD, if it will not. */
export function nameConflictOf(crd: Crd): string | undefined {
  const { status, message } = conditionOf(crd, 'NamesAccepted') ?? {};
  return status === 'False'
    ? t('CRD {{name}} is not established: {{message}}', { name: nameOf(crd), message })
    : undefined;
}

const serves = (crd: Crd, version: string) =>
  conditionOf(crd, 'Established')?.status === 'True' &&
  crd.spec?.versions?.some(({ name, served }) => name === version && served);

function judgeAggregated(
  api: ApiDescription,
  { servedApis }: Snapshot,
  absent: 'failed' | 'progressing',
): Verdict {
  const name = `${apiGroup(api)}/${api.version}`;
  if (!servedApis) return verdict('unknown', t('API {{name}} could not be checked.', { name }));
  // Bundles often misspell the plural here, and OLM does not use it.
  return [...servedApis].some((id) => id.slice(id.indexOf('.') + 1) === name)
    ? verdict('ready', t('API {{name}} answers.', { name }))
    : verdict(absent, t('API {{name}} does not answer.', { name }));
}
