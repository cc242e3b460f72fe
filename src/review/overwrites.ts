import { dequal } from 'dequal';
import { Crds, Deployments, ServiceAccounts, Services } from '../kube/kinds.ts';
import { nameOf, namespaceOf, type Manifest } from '../kube/objects.ts';
import { deploymentsOf } from '../olm/classic/csv.ts';
import { Csvs } from '../olm/kinds.ts';
import { toBase64 } from '../text/base64.ts';
import { fieldOf, textAt } from '../text/json.ts';
import { listOf, someOf, t } from '../text/translate.ts';
import { stop, type Concern } from './concern.ts';
import { objectId, type Evidence, type Incoming } from './evidence.ts';
import { withoutFilledIn } from './filledIn.ts';
import { beyond, inWords, rightsOf, rulesOf } from './permissions.ts';
import { isBinding, subjectsOf } from './rights/rbac.ts';

const isRole = ({ kind }: Manifest) => kind === 'Role' || kind === 'ClusterRole';

const lostRights = (from: Manifest, to: Manifest) =>
  beyond(rightsOf(rulesOf(from), from.kind !== 'Role'), rightsOf(rulesOf(to), to.kind !== 'Role'));

/** A subject without a namespace is in its binding's, which a manifest may not give. */
const subjectsInPlaceOf = ({ metadata }: Manifest, manifest: Manifest) =>
  subjectsOf({ ...manifest, metadata });

const roleOf = (binding: Manifest) =>
  `${textAt(binding, 'roleRef', 'kind') ?? ''} ${textAt(binding, 'roleRef', 'name') ?? ''}`;

const aggregationLabels = ({ metadata }: Manifest) =>
  Object.keys(metadata.labels ?? {})
    .filter((key) => key.includes('aggregate-to'))
    .sort();

/** The API server fills in defaults, so the live object may hold more than was written. */
export function contains(live: unknown, written: unknown): boolean {
  if (written === null || written === undefined) return true;
  if (typeof written !== 'object')
    return live === written || (live === undefined && ['', 0, false].includes(written as string));
  if (Array.isArray(written) && Array.isArray(live) && written.length !== live.length) return false;
  return Object.entries(written).every(([key, value]) => contains(fieldOf(live, key), value));
}

/** What a ConfigMap or a Secret holds, as the API server stores it. */
export function entriesOf({ data, stringData, binaryData }: Manifest): { data: object; binaryData: object } {
  const plain = Object.entries((stringData ?? {}) as Record<string, string>).map(
    ([key, text]) => [key, toBase64(text)] as const,
  );
  return { data: { ...(data as object), ...Object.fromEntries(plain) }, binaryData: binaryData ?? {} };
}

/** Whether writing the manifest would leave the live object saying what it says now. */
export function hasContent(live: Manifest, manifest: Manifest): boolean {
  if (isRole(live)) {
    const sameRules =
      (manifest.aggregationRule ?? live.aggregationRule)
        ? dequal(live.aggregationRule, manifest.aggregationRule)
        : lostRights(live, manifest).length + lostRights(manifest, live).length === 0;
    return sameRules && dequal(aggregationLabels(live), aggregationLabels(manifest));
  }
  if (live.kind.endsWith('RoleBinding'))
    return (
      roleOf(live) === roleOf(manifest) &&
      dequal(subjectsOf(live).sort(), subjectsInPlaceOf(live, manifest).sort())
    );
  if (live.kind === 'ConfigMap' || live.kind === 'Secret') {
    const filledInByKubernetes = live.type === 'kubernetes.io/service-account-token';
    return filledInByKubernetes || dequal(entriesOf(live), entriesOf(manifest));
  }
  return contains(live, { ...manifest, apiVersion: null, metadata: null, status: null });
}

/** OLM replaces whatever has the name of a bundle's object, and marks none of them as its own. */
export function overwriteConcerns(
  { manifests = [], installed, shippedBefore }: Incoming,
  evidence: Evidence,
): Concern[] {
  return manifests.flatMap((manifest) => {
    const live = evidence.existing.get(objectId(manifest));
    if (!live || [Csvs.kind, Crds.kind].includes(manifest.kind)) return [];
    const ownedByInstalled =
      installed && live.metadata.ownerReferences?.some(({ uid }) => uid === installed.metadata.uid);
    const isAsIn = (shipped: Manifest) =>
      hasContent(...withoutFilledIn(live, shipped, ownedByInstalled ? installed : undefined));
    if (isAsIn(manifest)) return [];
    const [address, wanted] = [live, manifest].map((service) => textAt(service, 'spec', 'clusterIP'));
    if (live.kind === Services.kind && address && wanted && address !== wanted) {
      return [
        stop(
          'immutable-field',
          t(
            'The clusterIP of {{object}} would change from {{address}} to {{wanted}}, which Kubernetes refuses, so OLM fails the plan halfway. Delete that Service first.',
            { object: objectId(live), address, wanted },
          ),
        ),
      ];
    }
    if (live.kind.endsWith('RoleBinding') && roleOf(live) !== roleOf(manifest)) {
      return [
        stop(
          'immutable-field',
          t('{{object}} exists with another roleRef, which cannot be changed.', { object: objectId(live) }),
        ),
      ];
    }
    const before = shippedBefore?.find((old) => objectId(old) === objectId(manifest));
    const isItsOwn = before
      ? isAsIn(before)
      : ownedByInstalled && (!shippedBefore || live.kind === ServiceAccounts.kind);
    if (isItsOwn) return [];
    const message = t('{{object}} already exists, and OLM would overwrite it.', { object: objectId(live) });
    return [
      stop('would-overwrite', [message, lossOfAccess(live, manifest, evidence)].filter(Boolean).join(' ')),
    ];
  });
}

function lossOfAccess(live: Manifest, manifest: Manifest, { rbac }: Evidence): string | undefined {
  if (!isRole(live)) {
    const dropped = subjectsOf(live).filter(
      (subject) => !subjectsInPlaceOf(live, manifest).includes(subject),
    );
    return dropped.length > 0
      ? t('{{subjects}} would lose {{role}}.', { subjects: someOf(dropped, 10), role: roleOf(live) })
      : undefined;
  }
  const bindings = rbac.objects.filter(
    (object) => isBinding(object) && (live.kind !== 'Role' || namespaceOf(object) === namespaceOf(live)),
  );
  const holders = [
    ...new Set(bindings.filter((binding) => roleOf(binding) === objectId(live)).flatMap(subjectsOf)),
  ];
  const rights = inWords(lostRights(live, manifest)).map(({ text }) => text);
  if (holders.length === 0 || rights.length === 0) return undefined;
  return t('{{subjects}} could no longer {{rights}}.', {
    subjects: someOf(holders, 10),
    rights: listOf(rights),
  });
}

export function deploymentConcerns({ csv, installed }: Incoming, { existing }: Evidence): Concern[] {
  return (csv ? deploymentsOf(csv) : []).flatMap(({ name, spec }) => {
    const live = existing.get(objectId({ kind: Deployments.kind, metadata: { name } }));
    if (!live || live.metadata.deletionTimestamp) return [];
    const selector = fieldOf(live, 'spec', 'selector');
    if (!contains(selector, spec.selector) || !contains(spec.selector, selector)) {
      return [
        stop(
          'immutable-field',
          t(
            'The selector of Deployment {{name}} would change, which Kubernetes refuses; the install would hang until that Deployment is deleted.',
            { name },
          ),
        ),
      ];
    }
    const owner = live.metadata.labels?.['olm.owner'];
    const isItsOwn = [installed, csv].some((candidate) => candidate && nameOf(candidate) === owner);
    return isItsOwn
      ? []
      : [
          stop(
            'would-overwrite',
            t('{{object}} already exists, and OLM would overwrite it.', { object: objectId(live) }),
          ),
        ];
  });
}
