import { headerOf, Namespaces } from '../../kube/kinds';
import { isNamespaceName } from '../../kube/objects';
import type { Snapshot } from '../../kube/snapshot';
import { OperatorGroups, Subscriptions } from '../../olm/kinds';
import { describeTargets } from '../../olm/operatorGroups';
import { t } from '../../text/translate';
import type { Plan, Step } from '../plan';
import { isHead, namespaceExists, type InstallRequest } from './request';

export function planInstall(request: InstallRequest, snapshot: Snapshot): Plan {
  const { namespace, targets } = request;
  const missing = [...new Set([namespace, ...targets])].filter(
    (name) => isNamespaceName(name) && namespaceExists(snapshot, name) === false,
  );
  const hasGroup = snapshot.list(OperatorGroups, namespace).length > 0;
  return {
    steps: [
      ...missing.map(namespaceStep),
      ...(hasGroup ? [] : [groupStep(request)]),
      subscriptionStep(request),
    ],
  };
}

function namespaceStep(name: string): Step {
  return {
    name: 'namespace',
    title: t('Create namespace {{name}}', { name }),
    write: 'create',
    kind: Namespaces,
    object: { ...headerOf(Namespaces, name) },
  };
}

function groupStep({ namespace, mode, targets }: InstallRequest): Step {
  return {
    name: 'operator-group',
    title: t('Create an OperatorGroup that watches {{targets}}', { targets: describeTargets(targets) }),
    write: 'create-only-one',
    kind: OperatorGroups,
    // A fixed name makes two admins who race collide, instead of making two groups.
    object: {
      ...headerOf(OperatorGroups, namespace, namespace),
      spec: { targetNamespaces: mode === 'AllNamespaces' ? undefined : targets, selector: undefined },
    },
  };
}

function subscriptionStep(request: InstallRequest): Step {
  const { manifest, namespace, channel, entry, approval } = request;
  const { packageName, catalogSource, catalogSourceNamespace } = manifest.status;
  return {
    name: 'subscription',
    title: t('Subscribe to {{csv}} in channel {{channel}}', { csv: entry.name, channel: channel.name }),
    write: 'create',
    kind: Subscriptions,
    object: {
      ...headerOf(Subscriptions, packageName, namespace),
      spec: {
        name: packageName,
        source: catalogSource,
        sourceNamespace: catalogSourceNamespace,
        channel: channel.name,
        startingCSV: isHead(request) ? undefined : entry.name,
        installPlanApproval: approval,
      },
    },
  };
}
