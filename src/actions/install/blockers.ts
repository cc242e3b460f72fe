import { Namespaces } from '../../kube/kinds.ts';
import { isNamespaceName, nameOf } from '../../kube/objects.ts';
import type { Snapshot } from '../../kube/snapshot.ts';
import type { InstallationId } from '../../model/installation.ts';
import { describeTargets, hasTargets, targetsOf } from '../../olm/classic/operatorGroups.ts';
import { operatorsIn } from '../../olm/classic/operators.ts';
import { OperatorGroups, Subscriptions } from '../../olm/kinds.ts';
import { ClusterExtensions, packageOfExtension } from '../../olm/v1/types.ts';
import { modeMisfit } from '../../review/fit.ts';
import { otherProviders } from '../../review/providers.ts';
import { listOf, t } from '../../text/translate.ts';
import { isHead, type InstallRequest } from './request.ts';

export interface Blocker {
  code:
    | 'invalid-request'
    | 'unsupported-mode'
    | 'already-installed'
    | 'operator-group'
    | 'api-conflict'
    | 'catalog-not-visible'
    | 'forbidden';
  message: string;
  /** The install that is in the way. */
  operator?: InstallationId;
}

/** What would make this install fail, as far as the snapshot tells. */
export function blockersOf(request: InstallRequest, snapshot: Snapshot): Blocker[] {
  const invalid = invalidRequest(request, snapshot);
  if (invalid) return [{ code: 'invalid-request', message: invalid }];
  const installed = alreadyInstalled(request, snapshot);
  if (installed) return [installed];
  return [unsupportedMode(request), unfitGroup(request, snapshot), ...apiConflicts(request, snapshot)].filter(
    (blocker) => blocker !== undefined,
  );
}

function invalidRequest(
  { mode, namespace, targets }: InstallRequest,
  snapshot: Snapshot,
): string | undefined {
  if (!namespace) return t('Choose a namespace.');
  const names = mode === 'AllNamespaces' ? [namespace] : [namespace, ...targets];
  const invalid = names.find((name) => !isNamespaceName(name));
  if (invalid !== undefined) {
    return t(
      '"{{name}}" is not a namespace name: use up to 63 lowercase letters, digits and inner hyphens.',
      { name: invalid },
    );
  }
  const terminating = names.find((name) => snapshot.get(Namespaces, name)?.metadata.deletionTimestamp);
  if (terminating) return t('Namespace {{name}} is being deleted.', { name: terminating });
  if (mode === 'SingleNamespace' && (targets.length !== 1 || targets[0] === namespace)) {
    return t('Choose one namespace to watch, other than the one that the operator runs in.');
  }
  return mode === 'MultiNamespace' && targets.length < 2
    ? t('Choose at least two namespaces to watch.')
    : undefined;
}

/** A catalog tells only the modes of a channel's head. Those of an older version are left to the gate. */
function unsupportedMode(request: InstallRequest): Blocker | undefined {
  const message = modeMisfit(request.channel.head, request.channel.bundle, request);
  return message && isHead(request) ? { code: 'unsupported-mode', message } : undefined;
}

function alreadyInstalled(
  { offer, namespace, channel }: InstallRequest,
  snapshot: Snapshot,
): Blocker | undefined {
  const packageName = offer.name;
  const csvNames = channel.entries.map(({ name }) => name);
  const operator = operatorsIn(snapshot, namespace).find(
    (found) => found.packageName === packageName || found.csvs.some((csv) => csvNames.includes(nameOf(csv))),
  );
  if (operator) {
    const values = { packageName, namespace, name: operator.name };
    const message = operator.subscription
      ? t('{{packageName}} is already installed in {{namespace}}, by Subscription {{name}}.', values)
      : t(
          '{{packageName}} is already installed in {{namespace}}, as CSV {{name}} with no Subscription.',
          values,
        );
    return { code: 'already-installed', message, operator };
  }
  const extension = snapshot
    .list(ClusterExtensions)
    .find((found) => packageOfExtension(found) === packageName);
  if (extension) {
    const message = t(
      '{{packageName}} is installed by OLM v1, which would delete the CRDs of both along with its own.',
      { packageName },
    );
    return { code: 'already-installed', message, operator: { olm: 'v1', name: nameOf(extension) } };
  }
  const namesake = snapshot.get(Subscriptions, packageName, namespace);
  return (
    namesake && {
      code: 'already-installed',
      message: t('{{namespace}} already has a Subscription named {{packageName}}, for package {{other}}.', {
        namespace,
        packageName,
        other: namesake.spec.name,
      }),
      operator: { namespace, name: packageName },
    }
  );
}

function unfitGroup({ namespace, targets }: InstallRequest, snapshot: Snapshot): Blocker | undefined {
  const groups = snapshot.list(OperatorGroups, namespace);
  const [group] = groups;
  if (!group || (groups.length === 1 && hasTargets(group, targets))) return undefined;
  const message =
    groups.length > 1
      ? t('{{namespace}} has OperatorGroups {{names}}. OLM installs nothing there until one is left.', {
          namespace,
          names: listOf(groups.map(nameOf)),
        })
      : t(
          'OperatorGroup {{name}} makes every operator in {{namespace}} watch {{theirs}}, not {{ours}}. A namespace can have only one group, so choose another namespace or mode.',
          {
            name: nameOf(group),
            namespace,
            theirs: describeTargets(targetsOf(group)),
            ours: describeTargets(targets),
          },
        );
  return { code: 'operator-group', message };
}

const apiConflicts = (request: InstallRequest, snapshot: Snapshot): Blocker[] =>
  otherProviders(request.channel.bundle, request, snapshot).map((found) => ({
    code: 'api-conflict',
    ...found,
  }));
