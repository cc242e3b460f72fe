import type { StepOf } from '../../engine/plan.ts';
import type { Extras } from '../../engine/request.ts';
import { groupOf, headerOf, RoleBindings, Roles, ServiceAccounts, type Kind } from '../../kube/kinds.ts';
import type { Labels, ObjectMeta } from '../../kube/objects.ts';
import type { Query } from '../../kube/query.ts';
import type { Snapshot } from '../../kube/snapshot.ts';
import type { BundleDescription } from '../../model/bundle.ts';
import { catalogKey, type Package } from '../../model/package.ts';
import { isLooselyTrue } from '../../olm/bundle/annotations.ts';
import { featuresOf } from '../../olm/bundle/features.ts';
import { consolePluginsOf, namespaceTemplate, wantsMonitoring } from '../../olm/bundle/wishes.ts';
import type { ClassicPackage } from '../../olm/classic/package.ts';
import {
  Authentications,
  CloudCredentials,
  CLUSTER,
  Consoles,
  Infrastructures,
  MARKETPLACE,
  tokenAuthFor,
} from '../../olm/openshift/settings.ts';
import { note, stop, type Concern } from '../../review/concern.ts';
import { listOf, t } from '../../text/translate.ts';
import { pluginTrust } from '../plugins/propose.ts';

export type Wishes = ReturnType<typeof wishesOf>;

/** A bundle's wishes, and what the user grants of them. */
export interface Granted {
  namespace: string;
  wishes: Wishes;
  extras: Extras;
}

const RED_HAT = 'redhat-operators';
const MONITORING = 'openshift.io/cluster-monitoring';
// These switch off what keeps a namespace's pods from the node and from other tenants.
const LOWERS_SECURITY =
  /^(pod-security\.kubernetes\.io\/enforce=privileged|openshift\.io\/(run-level|sa\.scc\.)|security\.openshift\.io\/)/;

/** OpenShift's settings are read only for a bundle that has a use for them. */
export function wishQueries({ channels }: Package): Query[] {
  const bundles = channels.map(({ bundle }) => bundle);
  const usesTokens = bundles.some(({ annotations = {} }) =>
    featuresOf(annotations).some((feature) => feature.startsWith('token-auth')),
  );
  const kinds = [
    ...(usesTokens ? [CloudCredentials, Authentications] : []),
    ...(usesTokens || bundles.some(wantsMonitoring) ? [Infrastructures] : []),
    ...(bundles.some((bundle) => consolePluginsOf(bundle).length > 0) ? [Consoles] : []),
  ];
  return kinds.map((kind) => ({ kind, name: CLUSTER }));
}

/** Those of a bundle's wishes that apply to this cluster and namespace. */
export function wishesOf(bundle: BundleDescription, namespace: string, isNew: boolean, snapshot: Snapshot) {
  const template = isNew ? namespaceTemplate(bundle) : undefined;
  const marks = Object.entries({ ...template?.labels, ...template?.annotations }).map(
    ([key, value]) => `${key}=${value}`,
  );
  return {
    template: template?.name === namespace && marks.length > 0 ? { ...template, marks } : undefined,
    monitoring:
      isNew &&
      namespace.startsWith('openshift-') &&
      wantsMonitoring(bundle) &&
      snapshot.get(Infrastructures, CLUSTER) !== undefined,
    plugins: snapshot.get(Consoles, CLUSTER) ? consolePluginsOf(bundle) : [],
    tokenAuth: tokenAuthFor(featuresOf(bundle.annotations ?? {}), snapshot),
  };
}

/** Never more than was wished for. Only Red Hat's own catalog gets plugins and monitoring without being asked. */
export function grantedExtras(
  wishes: Wishes,
  chosen: Partial<Extras> = {},
  offer: ClassicPackage,
  bundle: BundleDescription,
): Extras {
  const isTrusted = catalogKey(offer) === `${MARKETPLACE}/${RED_HAT}`;
  const monitorsByDefault =
    isTrusted &&
    isLooselyTrue(bundle.annotations?.['console.openshift.io/operator-monitoring-default'] ?? '');
  const variables: readonly string[] = wishes.tokenAuth?.variables ?? [];
  return {
    template: wishes.template !== undefined && (chosen.template ?? true),
    monitoring: wishes.monitoring && (chosen.monitoring ?? monitorsByDefault),
    plugins: wishes.plugins.filter((name) => chosen.plugins?.includes(name) ?? isTrusted),
    cloud: Object.fromEntries(
      Object.entries(chosen.cloud ?? {}).filter(([name, value]) => variables.includes(name) && value),
    ),
  };
}

export function namespaceMarks({ wishes, extras }: Granted): Pick<ObjectMeta, 'labels' | 'annotations'> {
  const template = extras.template ? wishes.template : undefined;
  const labels = { ...template?.labels, ...(extras.monitoring && { [MONITORING]: 'true' }) };
  const orNone = (marks: Labels = {}) => (Object.keys(marks).length > 0 ? marks : undefined);
  return { labels: orNone(labels), annotations: orNone(template?.annotations) };
}

export function monitoringSteps({ namespace, extras }: Granted): StepOf<'create'>[] {
  const name = `${namespace}-prometheus`;
  const rules = [
    { apiGroups: [''], resources: ['services', 'endpoints', 'pods'], verbs: ['get', 'list', 'watch'] },
  ];
  const binding = {
    roleRef: { apiGroup: groupOf(Roles), kind: Roles.kind, name },
    subjects: [{ kind: ServiceAccounts.kind, name: 'prometheus-k8s', namespace: 'openshift-monitoring' }],
  };
  const step = (kind: Kind, content: object, title: string): StepOf<'create'> => ({
    name: 'monitoring',
    title,
    do: 'create',
    kind,
    object: { ...headerOf(kind, name, namespace), ...content },
  });
  return extras.monitoring
    ? [
        step(Roles, { rules }, t('Create Role {{name}}, which reads services, endpoints and pods', { name })),
        step(RoleBindings, binding, t("Give that Role to the cluster's Prometheus")),
      ]
    : [];
}

export function extrasConcerns({ wishes, extras, namespace }: Granted): Concern[] {
  const { template, tokenAuth } = wishes;
  const risky = extras.template ? (template?.marks.filter((mark) => LOWERS_SECURITY.test(mark)) ?? []) : [];
  const unset = tokenAuth?.variables.filter((name) => !extras.cloud[name]) ?? [];
  return [
    risky.length > 0 &&
      stop(
        'privileged-namespace',
        t('The bundle asks for {{marks}} on {{namespace}}, which lifts limits from its pods.', {
          marks: listOf(risky),
          namespace,
        }),
      ),
    template &&
      !extras.template &&
      note(
        'namespace-template',
        t('The bundle asks for {{marks}} on {{namespace}}, and may not run without.', {
          marks: listOf(template.marks),
          namespace,
        }),
      ),
    extras.plugins.length > 0 && pluginTrust(extras.plugins),
    unset.length > 0 &&
      note(
        'token-auth',
        t('This cluster logs in to {{cloud}} with tokens, and the operator will likely need {{names}}.', {
          cloud: tokenAuth?.cloud,
          names: listOf(unset),
        }),
      ),
  ].filter((concern) => typeof concern === 'object');
}
