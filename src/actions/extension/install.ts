import { createdBy, type Step } from '../../engine/plan.ts';
import type { Context, Draft } from '../../engine/proposal.ts';
import type { RequestOf } from '../../engine/request.ts';
import type { KubeClient } from '../../kube/client.ts';
import { Crds, headerOf, Namespaces, resourceNameOf, ServiceAccounts } from '../../kube/kinds.ts';
import { isNamespaceName, nameOf, schemaOf, type Schema } from '../../kube/objects.ts';
import { readSnapshot } from '../../kube/readSnapshot.ts';
import type { Snapshot } from '../../kube/snapshot.ts';
import { ignoring } from '../../kube/transport.ts';
import { channelOf, findChannel, type ChannelEntry, type Package } from '../../model/package.ts';
import { describeObstacle } from '../../olm/v1/obstacles.ts';
import { extensionRange } from '../../olm/v1/range.ts';
import { nextBundle, selecting } from '../../olm/v1/resolve.ts';
import {
  ClusterExtensions,
  packageOfExtension,
  type ClusterExtension,
  type ExtensionSource,
} from '../../olm/v1/types.ts';
import { note, refusal, stop, type Concern } from '../../review/concern.ts';
import { contains } from '../../review/overwrites.ts';
import { distinct } from '../../text/groupBy.ts';
import { listOf, sentences, someOf, t } from '../../text/translate.ts';
import { deprecationConcerns, soleOffer } from '../install/offer.ts';
import { namespaceStep } from '../install/plan.ts';
import { namespaceExists } from '../install/request.ts';

type ExtensionRequest = RequestOf<'install-extension'>;

export const awaitExtensionStep = (extension: string): Step => ({
  name: 'readiness',
  title: t('Wait until it is applied and its pods are ready'),
  do: 'await-extension',
  extension,
});

/** The cluster's CRD tells which release of OLM v1 this is. */
async function specSchema(client: KubeClient): Promise<Schema | undefined> {
  const crd = await client.find(Crds, resourceNameOf(ClusterExtensions)).catch(ignoring(403));
  return crd && schemaOf(crd, 'v1')?.properties?.spec;
}

export function obstacleConcerns({ name, obstacles = [] }: ChannelEntry, mayWatchOne: boolean): Concern[] {
  return obstacles.map((obstacle) =>
    (obstacle === 'not-all-namespaces' && mayWatchOne ? stop : refusal)(
      'bundle-unsupported',
      `${name}: ${describeObstacle(obstacle)}`,
    ),
  );
}

export function rangeConcerns({ version, channels = [] }: ExtensionSource, fits: boolean): Concern[] {
  if (version && !extensionRange(version))
    return [
      refusal(
        'invalid-request',
        t('"{{version}}" is neither a version nor a range, such as 1.2.3, 1.2.x or >=1.2, <2.', { version }),
      ),
    ];
  return fits
    ? []
    : [
        refusal(
          'version-not-found',
          t('No version fits {{version}} in {{channels}}.', {
            version: version ?? '*',
            channels: listOf(channels) || t('any channel'),
          }),
        ),
      ];
}

export async function draftExtension(
  { client, catalogs }: Context,
  request: ExtensionRequest,
): Promise<Draft> {
  const { packageName: name, catalog, namespace, channel, version } = request;
  const found = await catalogs.read('package', { catalog, name });
  const offer = soleOffer(found ? [found] : [], name, catalog);
  const source = {
    packageName: name,
    channels: channel ? [channel] : undefined,
    version: version || undefined,
    selector: selecting(catalog),
  };
  const bundle = nextBundle(offer, source);
  const [schema, snapshot, allowed] = await Promise.all([
    specSchema(client),
    readSnapshot(client, [
      { kind: ClusterExtensions },
      { kind: Crds, view: 'metadata' },
      { kind: Namespaces, view: 'metadata' },
    ]),
    client.may({ verb: 'create', kind: ClusterExtensions }),
  ]);
  const needsAccount = schema?.required?.includes('serviceAccount') ?? request.serviceAccount !== undefined;
  const watchNamespace = bundle?.obstacles?.includes('not-all-namespaces')
    ? request.watchNamespace || namespace
    : undefined;
  const object: ClusterExtension = {
    ...headerOf(ClusterExtensions, name),
    spec: {
      namespace,
      serviceAccount: needsAccount ? { name: request.serviceAccount ?? '' } : undefined,
      source: { sourceType: 'Catalog', catalog: source },
      config: watchNamespace ? { configType: 'Inline', inline: { watchNamespace } } : undefined,
    },
  };
  const existing = snapshot
    .list(ClusterExtensions)
    .find((found) => packageOfExtension(found) === name || nameOf(found) === name);
  const isRepeat = existing !== undefined && contains(existing.spec, object.spec);
  const steps: Step[] = [
    ...(namespaceExists(snapshot, namespace) === false ? [namespaceStep(namespace)] : []),
    {
      name: 'extension',
      title: t('Create ClusterExtension {{name}}, which installs {{bundle}}', {
        name,
        bundle: bundle?.name ?? name,
      }),
      do: 'create',
      kind: ClusterExtensions,
      object: { ...object },
      same: isRepeat ? [] : ['namespace'],
    },
    awaitExtensionStep(name),
  ];
  const concerns = [
    ...(isNamespaceName(namespace) ? [] : [refusal('invalid-request', t('Choose a namespace.'))]),
    ...(allowed
      ? []
      : [
          refusal(
            'forbidden',
            t('You lack the permission to {{right}}.', { right: `create ${ClusterExtensions.plural}` }),
          ),
        ]),
    ...rangeConcerns(source, bundle !== undefined),
    ...(bundle ? obstacleConcerns(bundle, schema?.properties?.config !== undefined) : []),
    ...(isRepeat
      ? []
      : existing
        ? [
            refusal(
              'already-installed',
              t('ClusterExtension {{name}} already exists.', { name: nameOf(existing) }),
            ),
          ]
        : takenCrds(offer, channel, snapshot)),
    ...deprecationConcerns(offer, channel ? findChannel(offer, channel) : undefined, bundle),
    ...(needsAccount ? await accountConcerns(client, request) : []),
    note(
      'no-gate',
      sentences(
        !needsAccount && t('OLM v1 installs it with the rights of a cluster admin.'),
        t(
          'It has no approval step: it upgrades by itself within the channel and the range. Uninstalling deletes its CRDs and all their objects.',
        ),
      ),
    ),
  ];
  return { steps, concerns, holds: isNamespaceName(namespace) ? [{ namespace, packageName: name }] : [] };
}

function takenCrds(offer: Package, channel: string | undefined, snapshot: Snapshot): Concern[] {
  const owned = channelOf(offer, channel)?.bundle.customresourcedefinitions?.owned ?? [];
  const taken = distinct(owned.map(({ name }) => name)).filter((name) => snapshot.get(Crds, name));
  return taken.length > 0
    ? [
        refusal(
          'api-conflict',
          t('These CRDs exist already, and OLM v1 takes over nothing that it did not create: {{names}}.', {
            names: someOf(taken, 5),
          }),
        ),
      ]
    : [];
}

async function accountConcerns(
  client: KubeClient,
  { namespace, serviceAccount: name }: ExtensionRequest,
): Promise<Concern[]> {
  const needed = t(
    "This OLM v1 installs as a ServiceAccount of yours in that namespace. It must be able to manage all that the bundle holds, grant all the operator's rights, and update clusterextensions/finalizers.",
  );
  if (!name || !isNamespaceName(namespace)) return [refusal('service-account', needed)];
  const found = await client.list({ kind: ServiceAccounts, namespace, name }).catch(ignoring(403));
  return [
    found?.length === 0
      ? refusal(
          'service-account',
          sentences(t('{{namespace}} has no ServiceAccount {{name}}.', { namespace, name }), needed),
        )
      : note('service-account', needed),
  ];
}

/** The ClusterExtension that these steps create. */
export const extensionOf = (steps: Step[]): ClusterExtension | undefined =>
  createdBy(steps).find(({ kind }) => kind === ClusterExtensions.kind) as ClusterExtension | undefined;
