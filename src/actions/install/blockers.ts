import { Namespaces } from '../../kube/kinds.ts';
import { isNamespaceName, nameOf, namespaceOf } from '../../kube/objects.ts';
import type { Snapshot } from '../../kube/snapshot.ts';
import type { InstallationId } from '../../model/installation.ts';
import { missingMode, modeLabel, supportedModes } from '../../olm/bundle/installModes.ts';
import { apiId, apisOf } from '../../olm/classic/csv.ts';
import {
  describeTargets,
  hasTargets,
  overlaps,
  providedApisOf,
  targetsOf,
} from '../../olm/classic/operatorGroups.ts';
import { operatorsIn } from '../../olm/classic/operators.ts';
import { OperatorGroups, Subscriptions } from '../../olm/kinds.ts';
import { ClusterExtensions, packageOfExtension } from '../../olm/v1/types.ts';
import { listOf, someOf, t } from '../../text/translate.ts';
import type { InstallRequest } from './request.ts';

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

function unsupportedMode({ channel, namespace, targets }: InstallRequest): Blocker | undefined {
  const missing = missingMode(channel.bundle, namespace, targets);
  if (!missing) return undefined;
  const message = t(
    '{{csv}} does not support the mode "{{mode}}", which this needs. It supports: {{supported}}.',
    {
      csv: channel.head,
      mode: modeLabel(missing),
      supported: listOf(supportedModes(channel.bundle).map(modeLabel)) || t('none'),
    },
  );
  return { code: 'unsupported-mode', message };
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

/** Two operators may not own one API in any namespace that both watch or run in. */
function apiConflicts({ channel, namespace, targets }: InstallRequest, snapshot: Snapshot): Blocker[] {
  const ours = new Set(apisOf(channel.bundle, 'owned').map(apiId));
  const rivals = snapshot.list(OperatorGroups).filter((group) => overlaps(group, namespace, targets));
  return rivals.flatMap((group): Blocker[] => {
    const where = { namespace: namespaceOf(group), targets: describeTargets(targetsOf(group)) };
    const owners = operatorsIn(snapshot, where.namespace).flatMap((operator): Blocker[] => {
      const shared = apisOf(operator.csv?.spec ?? {}, 'owned')
        .map(apiId)
        .filter((api) => ours.has(api));
      if (shared.length === 0) return [];
      const message = t('{{title}} in {{namespace}} already provides {{apis}} for {{targets}}.', {
        ...where,
        title: operator.title,
        apis: someOf(shared, 3),
      });
      return [{ code: 'api-conflict', message, operator }];
    });
    const claimed = providedApisOf(group).filter((api) => ours.has(api));
    if (owners.length > 0 || claimed.length === 0 || where.namespace === namespace) return owners;
    const message = t('OperatorGroup {{name}} in {{namespace}} already claims {{apis}} for {{targets}}.', {
      ...where,
      name: nameOf(group),
      apis: someOf(claimed, 3),
    });
    return [{ code: 'api-conflict', message }];
  });
}
