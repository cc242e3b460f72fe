import { offerOfExtension } from '../../catalog/offerOf.ts';
import { findOffered } from '../../catalog/packageServer.ts';
import { annotated, copyOf, withoutRecords } from '../../engine/owners.ts';
import type { OnSubscription, Step } from '../../engine/plan.ts';
import type { Context } from '../../engine/proposal.ts';
import { isSameJson } from '../../kube/merge/sameJson.ts';
import { nameOf, namespaceOf, type Manifest } from '../../kube/objects.ts';
import { catalogKey, findChannel } from '../../model/package.ts';
import { readNamespace } from '../../observer/readNamespace.ts';
import { asWritten } from '../../olm/asWritten.ts';
import { installedAlongside } from '../../olm/classic/csv.ts';
import { findOperator, subscribedPackage } from '../../olm/classic/operators.ts';
import { packageByName } from '../../olm/classic/plans.ts';
import { approvalOf, GATE, gatedApproval } from '../../olm/gate.ts';
import type { PackageIn } from '../../olm/intents.ts';
import { InstallPlans, OperatorGroups, Subscriptions } from '../../olm/kinds.ts';
import type { OperatorGroup, Subscription } from '../../olm/types.ts';
import { nextBundle } from '../../olm/v1/resolve.ts';
import { ClusterExtensions, packageOfExtension, type ClusterExtension } from '../../olm/v1/types.ts';
import { note, refusal, stop, type Concern } from '../../review/concern.ts';
import { objectId } from '../../review/evidence.ts';
import { t } from '../../text/translate.ts';
import { awaitExtensionStep } from '../extension/install.ts';
import { gateSteps, readinessStep, targetOf } from '../gateSteps.ts';
import { RUNNING_VERSION } from './backup.ts';

/** The part of a restore that installs the operator. */
export interface Installing {
  target: PackageIn & OnSubscription;
  makesGroup: boolean;
  /** None where it is installed already. */
  steps: Step[];
  concerns: Concern[];
}

const alreadyThere = ({ namespace, packageName }: PackageIn) =>
  note(
    'already-installed',
    t('{{packageName}} is already installed in {{namespace}}, and keeps its version and settings.', {
      packageName,
      namespace,
    }),
  );

/** `edits` are those to what the bundle ships. */
export async function installingClassic(
  context: Context,
  saved: Subscription,
  objects: Manifest[],
  edits: Manifest[],
): Promise<Installing> {
  const { client } = context;
  const { namespace, packageName } = targetOf(saved);
  const [snapshot, offer, mayApprove, unfinished] = await Promise.all([
    readNamespace(client, namespace),
    findOffered(client, saved),
    client.may({ verb: 'patch', kind: InstallPlans, namespace }),
    context.unfinished({ namespace, packageName }),
  ]);
  const present = findOperator(snapshot, namespace, packageName);
  const target = { namespace, packageName, subscription: present?.name ?? nameOf(saved) };
  const groups = snapshot.list(OperatorGroups, namespace);
  const common = { target, makesGroup: groups.length === 0 };
  if (present && (unfinished?.action !== 'restore' || !present.subscription))
    return { ...common, steps: [], concerns: [alreadyThere(target)] };

  const group = objects.find(
    (object) => object.kind === OperatorGroups.kind && namespaceOf(object) === namespace,
  );
  const channel = findChannel(offer, saved.spec.channel);
  const refusals = [
    !channel &&
      refusal(
        'version-not-found',
        t(
          'Catalog {{catalog}} does not offer channel {{channel}} of {{packageName}}. Add that catalog first.',
          {
            catalog: catalogKey(subscribedPackage(saved)),
            channel: saved.spec.channel ?? '(default)',
            packageName,
          },
        ),
      ),
    !mayApprove &&
      refusal(
        'forbidden',
        t('Approving needs the permission to patch installplans in {{namespace}}, which you lack.', {
          namespace,
        }),
      ),
    ...groupRefusals(groups, group, namespace),
  ].filter((concern) => concern !== false);
  if (!channel) return { ...common, steps: [], concerns: refusals };

  const listed = channel.entries.map(({ name }) => name);
  const ran = versionThatRan(saved, objects, listed) ?? channel.head;
  const csv = listed.includes(ran) ? ran : channel.head;
  const approval = csv === channel.head ? approvalOf(saved) : 'Manual';
  const written = annotated(withoutRecords(copyOf(saved)), { [GATE]: approval });
  const subscribe: Step = {
    name: 'subscription',
    title: t('Subscribe to {{csv}} in channel {{channel}}', { csv, channel: channel.name }),
    do: 'create',
    kind: Subscriptions,
    object: { ...written, spec: { ...saved.spec, startingCSV: csv, installPlanApproval: 'Manual' } },
    same: ['name', 'source', 'sourceNamespace'],
    // With no OperatorGroup until now, no resolution can be running.
    held: !common.makesGroup,
  };
  const makeGroup = (object: Manifest): Step => ({
    name: 'operator-group',
    title: t('Create {{object}}', { object: objectId(object) }),
    do: 'create',
    kind: OperatorGroups,
    object: withoutRecords(copyOf(object)),
    same: ['targetNamespaces', 'selector'],
    onlyOne: true,
  });
  const [gate, upgrades] = gateSteps(target, { expect: 'install' });
  const putBack: Step = {
    name: 'edits',
    title: t('Put back the edits to what the bundle ships'),
    do: 'put-back',
    ...target,
    edits,
  };
  const isPastEdits = present?.subscription && !gatedApproval(present.subscription);
  return {
    ...common,
    steps: [
      ...(group && common.makesGroup ? [makeGroup(group)] : []),
      subscribe,
      gate,
      ...(edits.length > 0 && !isPastEdits ? [putBack] : []),
      upgrades,
      readinessStep(target),
    ],
    concerns: [
      ...refusals,
      ...(csv === ran
        ? []
        : [
            stop(
              'other-version',
              t('The catalog no longer offers {{ran}}, so {{csv}} would be installed instead.', { ran, csv }),
            ),
          ]),
      ...(approval === approvalOf(saved)
        ? []
        : [
            note(
              'upgrade-follows',
              t(
                '{{csv}} is not the newest in its channel, so approval is set to Manual. OLM would otherwise upgrade it at once.',
                { csv },
              ),
            ),
          ]),
    ],
  };
}

/** A backup from 0.1.0 has the `startingCSV` of the first install, but its CRDs still say which versions installed them. */
function versionThatRan(saved: Subscription, objects: Manifest[], newestFirst: string[]): string | undefined {
  const prefix = `${namespaceOf(saved)}/`;
  const noted = objects
    .flatMap(installedAlongside)
    .flatMap((place) => (place.startsWith(prefix) ? [place.slice(prefix.length)] : []));
  return (
    newestFirst.find((name) => noted.includes(name)) ??
    noted.find((name) => packageByName(name) === saved.spec.name) ??
    saved.spec.startingCSV
  );
}

function groupRefusals(
  live: OperatorGroup[],
  saved: OperatorGroup | undefined,
  namespace: string,
): Concern[] {
  const [group] = live;
  if (live.length > 1 || (!group && !saved))
    return [
      refusal(
        'operator-group',
        t('{{namespace}} needs exactly one OperatorGroup, and has {{found}}.', {
          namespace,
          found: live.length,
        }),
      ),
    ];
  const scopeOf = ({ spec }: OperatorGroup) => [spec?.targetNamespaces?.toSorted() ?? [], spec?.selector];
  return !group || !saved || isSameJson(scopeOf(group), scopeOf(saved))
    ? []
    : [
        refusal(
          'operator-group',
          t('OperatorGroup {{name}} in {{namespace}} watches other namespaces than the one in the backup.', {
            name: nameOf(group),
            namespace,
          }),
        ),
      ];
}

/** OLM v1 has no approval, so an extension that would come back at another version is pinned instead. */
export async function installingExtension(context: Context, saved: ClusterExtension): Promise<Installing> {
  const name = nameOf(saved);
  const target = {
    namespace: saved.spec.namespace,
    packageName: packageOfExtension(saved),
    subscription: name,
  };
  const common = { target, makesGroup: false };
  if (await context.client.find(ClusterExtensions, name))
    return {
      ...common,
      steps: [awaitExtensionStep(name)],
      concerns: (await context.unfinished(target)) ? [] : [alreadyThere(target)],
    };
  const offer = await offerOfExtension(context, saved, 'package');
  const source = { packageName: target.packageName, ...saved.spec.source.catalog };
  const { [RUNNING_VERSION]: ran, ...annotations } = withoutRecords({ ...saved }).metadata.annotations ?? {};
  const next = offer && nextBundle(offer, source);
  if (!offer || !next)
    return {
      ...common,
      steps: [],
      concerns: [
        refusal(
          'version-not-found',
          t('No catalog offers a package {{name}}.', { name: target.packageName }),
        ),
      ],
    };
  const differs = ran !== undefined && ran !== next.version;
  const pins = differs && nextBundle(offer, { ...source, version: ran }) !== undefined;
  const object = asWritten({
    ...saved,
    metadata: { ...saved.metadata, annotations },
    spec: {
      ...saved.spec,
      source: { ...saved.spec.source, catalog: { ...source, ...(pins && { version: ran }) } },
    },
  });
  const title = t('Create ClusterExtension {{name}}, which installs {{bundle}}', {
    name,
    bundle: pins ? ran : next.name,
  });
  const concern = pins
    ? note(
        'upgrade-follows',
        t(
          '{{ran}} is not the newest that fits, so its version is pinned. OLM v1 would otherwise install {{next}}.',
          { ran, next: next.version },
        ),
      )
    : stop(
        'other-version',
        t('The catalog no longer offers {{ran}}, so {{csv}} would be installed instead.', {
          ran,
          csv: next.name,
        }),
      );
  return {
    ...common,
    steps: [
      { name: 'extension', title, do: 'create', kind: ClusterExtensions, object, same: ['namespace'] },
      awaitExtensionStep(name),
    ],
    concerns: differs ? [concern] : [],
  };
}
