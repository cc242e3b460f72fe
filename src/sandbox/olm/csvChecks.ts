import semverCoerce from 'semver/functions/coerce.js';
import lt from 'semver/functions/lt.js';
import { Crds, ServiceAccounts } from '../../kube/kinds.ts';
import { namespaceOf, trueCondition } from '../../kube/objects.ts';
import { missingMode } from '../../olm/bundle/installModes.ts';
import { apiId, apisOf } from '../../olm/classic/csv.ts';
import { overlaps, providedApisOf, targetsOf } from '../../olm/classic/operatorGroups.ts';
import { OperatorGroups } from '../../olm/kinds.ts';
import type { Csv, CsvPhase, OperatorGroup, Requirement } from '../../olm/types.ts';
import type { World } from './world.ts';

const failed = (reason: string, message: string): CsvPhase => ({ phase: 'Failed', reason, message });

export async function groupFailure(
  { client }: World,
  csv: Csv,
  groups: OperatorGroup[],
): Promise<CsvPhase | undefined> {
  const [group, second] = groups;
  if (!group) return failed('NoOperatorGroup', 'csv in namespace with no operatorgroups');
  if (second)
    return failed(
      'TooManyOperatorGroups',
      "csv created in namespace with multiple operatorgroups, can't pick one automatically",
    );
  const [namespace, targets] = [namespaceOf(csv), targetsOf(group)];
  const mode = missingMode(csv.spec, namespace, targets);
  if (mode) {
    const watched = {
      OwnNamespace: 'own namespace',
      AllNamespaces: 'all namespaces',
      SingleNamespace: 'one namespace',
      MultiNamespace: `${targets.length} namespaces`,
    };
    return failed(
      'UnsupportedOperatorGroup',
      `${mode} InstallModeType not supported, cannot configure to watch ${watched[mode]}`,
    );
  }
  const unclaimed = apisOf(csv.spec, 'owned')
    .map(apiId)
    .filter((api) => !providedApisOf(group).includes(api));
  const others = unclaimed.length > 0 ? await client.list({ kind: OperatorGroups }) : [];
  const conflict = others.some(
    (other) =>
      namespaceOf(other) !== namespace &&
      overlaps(other, namespace, targets) &&
      providedApisOf(other).some((api) => unclaimed.includes(api)),
  );
  return conflict
    ? failed('InterOperatorGroupOwnerConflict', 'intersecting operatorgroups provide the same apis')
    : undefined;
}

export async function requirementsOf({ client, kubernetesVersion }: World, csv: Csv): Promise<Requirement[]> {
  const { customresourcedefinitions: { owned = [], required = [] } = {}, minKubeVersion, install } = csv.spec;
  const requirements: Requirement[] = [];
  if (minKubeVersion) {
    const tooOld = lt(kubernetesVersion, semverCoerce(minKubeVersion) ?? '0.0.0');
    requirements.push({
      ...{ group: 'operators.coreos.com', version: 'v1alpha1', kind: csv.kind, name: csv.metadata.name },
      status: tooOld ? 'PresentNotSatisfied' : 'Present',
      message: tooOld
        ? `CSV version requirement not met: minKubeVersion (${minKubeVersion}) > server version (${kubernetesVersion})`
        : `CSV minKubeVersion (${minKubeVersion}) less than server version (${kubernetesVersion})`,
    });
  }
  for (const { name, version } of [...owned, ...required]) {
    const crd = await client.find(Crds, name);
    const served = crd?.spec?.versions?.some((found) => found.name === version && found.served);
    const [status, message] =
      !crd || !served
        ? ['NotPresent', crd ? 'CRD version not served' : 'CRD is not present']
        : trueCondition(crd, 'Established')
          ? ['Present', 'CRD is present and Established condition is true']
          : ['PresentNotAvailable', 'CRD is present but the Established condition is False (not available)'];
    requirements.push({
      group: 'apiextensions.k8s.io',
      version: 'v1',
      kind: Crds.kind,
      name,
      status,
      message,
      uuid: crd?.metadata.uid,
    });
  }
  const permissions = [...(install?.spec?.permissions ?? []), ...(install?.spec?.clusterPermissions ?? [])];
  for (const name of new Set(permissions.map(({ serviceAccountName }) => serviceAccountName))) {
    if (await client.find(ServiceAccounts, name, namespaceOf(csv))) continue;
    requirements.push({
      group: '',
      version: 'v1',
      kind: ServiceAccounts.kind,
      name,
      status: 'NotPresent',
      message: 'Service account does not exist',
    });
  }
  return requirements;
}
