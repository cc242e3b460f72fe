import type { IntentOf } from '../../engine/intent.ts';
import { finishStep, intentStep, type Prerequisite, type Step, type StepOf } from '../../engine/plan.ts';
import { headerOf, Namespaces } from '../../kube/kinds.ts';
import { isNamespaceName, type Manifest, type ObjectMeta } from '../../kube/objects.ts';
import type { Snapshot } from '../../kube/snapshot.ts';
import { describeTargets } from '../../olm/classic/operatorGroups.ts';
import { GATE } from '../../olm/gate.ts';
import { OperatorGroups, Subscriptions } from '../../olm/kinds.ts';
import { t } from '../../text/translate.ts';
import { gateSteps, readinessStep } from '../gateSteps.ts';
import { pluginStep } from '../plugins/propose.ts';
import { monitoringSteps, namespaceMarks } from './extras.ts';
import { isHead, namespaceExists, type InstallRequest } from './request.ts';

interface Options {
  /** False for a user who may not approve plans, and so cannot use the gate. */
  gated: boolean;
  /** Whether Manual approval means that even a clean first plan is shown. */
  askIfManual?: boolean;
  /** Whether the mode is a default, which the gate may narrow to one that the bundle supports. */
  modeIsOpen?: boolean;
  /** The intent of an install that this picks up. */
  earlier?: IntentOf<'install'>;
}

function installIntent(request: InstallRequest, snapshot: Snapshot): IntentOf<'install'> {
  const { offer, namespace, subscription, channel, entry, mode, targets, approval } = request;
  const { name: packageName, catalog, catalogNamespace } = offer;
  const makesGroup = snapshot.list(OperatorGroups, namespace).length === 0;
  return {
    format: 1,
    action: 'install',
    packageName,
    subscription,
    namespace,
    catalog,
    catalogNamespace,
    channel: channel.name,
    csv: entry.name,
    mode,
    targets,
    approval,
    makesGroup,
    extras: request.extras,
  };
}

export function planInstall(
  request: InstallRequest,
  snapshot: Snapshot,
  { gated, askIfManual, modeIsOpen, earlier }: Options,
): Step[] {
  const { namespace, subscription, approval } = request;
  const intent = installIntent(request, snapshot);
  const needsNamespace: Prerequisite[] = [{ step: 'namespace', kind: Namespaces, name: namespace }];
  const namespaces = namespacesOf(request)
    .filter((name) => namespaceExists(snapshot, name) === false)
    .map((name) => namespaceStep(name, name === namespace ? namespaceMarks(request) : {}));
  const plugins = request.extras.plugins.map((plugin) => pluginStep(plugin, true));
  const group = intent.makesGroup ? [{ ...groupStep(request), needs: needsNamespace }] : [];
  const subscribe: Create = {
    ...subscriptionStep(request, gated),
    needs: [...needsNamespace, { step: 'operator-group', kind: OperatorGroups, namespace }],
  };
  const target = { namespace, subscription };
  if (!gated)
    return [
      ...namespaces,
      ...monitoringSteps(request),
      ...group,
      subscribe,
      ...plugins,
      readinessStep(target),
    ];
  const makesGroup = intent.makesGroup || (earlier?.makesGroup ?? false);
  const gate: Pick<StepOf<'gate'>, 'expect' | 'alwaysAsk' | 'mayNarrow'> = {
    expect: 'install',
    alwaysAsk: askIfManual && approval === 'Manual',
    mayNarrow: modeIsOpen && makesGroup,
  };
  return [
    ...namespaces,
    {
      ...intentStep({ ...intent, makesGroup }),
      needs: needsNamespace,
    },
    ...monitoringSteps(request),
    ...group,
    // With no OperatorGroup until now, no resolution can be running.
    { ...subscribe, held: !intent.makesGroup },
    ...gateSteps(target, gate),
    ...plugins,
    readinessStep(target),
    finishStep(intent),
  ];
}

/** What the cluster holds once the install is over, in the order in which it can be applied. */
export function endStateOf(request: InstallRequest, snapshot: Snapshot): Manifest[] {
  const [existingGroup] = snapshot.list(OperatorGroups, request.namespace);
  // The namespace of a shared group is not this operator's to declare.
  const own = existingGroup
    ? []
    : [
        ...namespacesOf(request).map((name) =>
          namespaceStep(name, name === request.namespace ? namespaceMarks(request) : {}),
        ),
        ...monitoringSteps(request),
        groupStep(request),
      ];
  return [...own, subscriptionStep(request, false)].map(({ object }) => object);
}

const namespacesOf = ({ namespace, targets }: InstallRequest) =>
  [...new Set([namespace, ...targets])].filter(isNamespaceName);

type Create = Extract<Step, { do: 'create' }>;

export function namespaceStep(name: string, marks: Partial<ObjectMeta> = {}): Create {
  const header = headerOf(Namespaces, name);
  return {
    name: 'namespace',
    title: t('Create namespace {{name}}', { name }),
    do: 'create',
    kind: Namespaces,
    object: { ...header, metadata: { ...header.metadata, ...marks } },
  };
}

function groupStep({ namespace, mode, targets }: InstallRequest): Create {
  return {
    name: 'operator-group',
    title: t('Create an OperatorGroup that watches {{targets}}', { targets: describeTargets(targets) }),
    do: 'create',
    kind: OperatorGroups,
    // A fixed name makes two admins who race collide, instead of making two groups.
    object: {
      ...headerOf(OperatorGroups, namespace, namespace),
      spec: { targetNamespaces: mode === 'AllNamespaces' ? undefined : targets },
    },
    same: ['targetNamespaces', 'selector'],
    onlyOne: true,
  };
}

function subscriptionStep(request: InstallRequest, gated: boolean): Create {
  const { offer, namespace, subscription, channel, entry, approval } = request;
  const { name: packageName, catalog, catalogNamespace } = offer;
  const env = Object.entries(request.extras.cloud).map(([name, value]) => ({ name, value }));
  const header = headerOf(Subscriptions, subscription, namespace);
  return {
    name: 'subscription',
    title: t('Subscribe to {{csv}} in channel {{channel}}', { csv: entry.name, channel: channel.name }),
    do: 'create',
    kind: Subscriptions,
    object: {
      ...header,
      metadata: { ...header.metadata, annotations: gated ? { [GATE]: approval } : undefined },
      spec: {
        name: packageName,
        source: catalog,
        sourceNamespace: catalogNamespace,
        channel: channel.name,
        startingCSV: isHead(request) ? undefined : entry.name,
        installPlanApproval: gated ? 'Manual' : approval,
        config: env.length > 0 ? { env } : undefined,
      },
    },
    same: ['name', 'source', 'sourceNamespace', 'channel'],
  };
}
