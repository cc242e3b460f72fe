import { ConfigMaps, Services } from '../kube/kinds.ts';
import { nameOf, type Manifest } from '../kube/objects.ts';
import type { Csv } from '../olm/types.ts';
import { textAt } from '../text/json.ts';

const INJECTED_KEYS = {
  'config.openshift.io/inject-trusted-cabundle': 'ca-bundle.crt',
  'service.beta.openshift.io/inject-cabundle': 'service-ca.crt',
  'service.alpha.openshift.io/inject-cabundle': 'service-ca.crt',
};

const asksFor = ({ metadata }: Manifest, mark: string) =>
  (metadata.labels?.[mark] ?? metadata.annotations?.[mark]) === 'true';

/** OLM points a Service of this name at each Deployment that serves a webhook or an APIService. */
const servingNames = ({ spec }: Csv) =>
  [...(spec.webhookdefinitions ?? []), ...(spec.apiservicedefinitions?.owned ?? [])].map(
    (served) => `${textAt(served, 'deploymentName')?.replaceAll('.', '-') ?? ''}-service`,
  );

const without = (object: Manifest, field: string, keys: string[]): Manifest => ({
  ...object,
  [field]: Object.fromEntries(Object.entries(object[field] ?? {}).filter(([key]) => !keys.includes(key))),
});

/** Both objects, less what a controller has filled in and will fill in again. `owner` is the CSV that owns the live one. */
export function withoutFilledIn(live: Manifest, shipped: Manifest, owner?: Csv): [Manifest, Manifest] {
  const both = (field: string, keys: string[]): [Manifest, Manifest] => [
    without(live, field, keys),
    without(shipped, field, keys),
  ];
  if (live.kind === ConfigMaps.kind)
    return both(
      'data',
      Object.entries(INJECTED_KEYS).flatMap(([mark, key]) =>
        asksFor(live, mark) && asksFor(shipped, mark) ? key : [],
      ),
    );
  return live.kind === Services.kind && owner && servingNames(owner).includes(nameOf(live))
    ? both('spec', ['ports', 'selector'])
    : [live, shipped];
}
