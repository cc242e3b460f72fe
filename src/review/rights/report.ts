import { namespaceOf, type Manifest } from '../../kube/objects.ts';
import { OperatorGroups } from '../../olm/kinds.ts';
import type { Csv } from '../../olm/types.ts';
import { distinct } from '../../text/groupBy.ts';
import { someOf, t } from '../../text/translate.ts';
import type { Incoming, Rbac } from '../evidence.ts';
import { beyond, escalationOf, inWords, type PermissionLine, type Right } from '../permissions.ts';
import {
  accountsOf,
  including,
  shippedRbac,
  withGrantsOf,
  withoutGrantsOf,
  type Placement,
} from './installed.ts';
import { Authorizer, isBinding, keyInRbac, subjectsFor, subjectsOf, type Account } from './rbac.ts';
import { sweepingPowerOf, verdictOn, type RightsVerdict, type SweepingPower } from './verdict.ts';

export interface RightsReport extends RightsVerdict {
  serviceAccounts: (Account & { rights: PermissionLine[] })[];
}

/** Without what every account may harmlessly do, and without namespaced rights that are also held everywhere. */
function linesOf(rights: Right[]): PermissionLine[] {
  const own = rights.filter((right) => !right.isCommon || escalationOf(right));
  const wide = own.filter(({ clusterWide }) => clusterWide);
  const narrow = own.filter(({ clusterWide }) => !clusterWide);
  return inWords([...wide, ...beyond(narrow, wide)]);
}

export const reportOn = (accounts: Account[], authorizer: Authorizer): RightsReport => ({
  ...verdictOn(authorizer.rightsOf(accounts), authorizer.unread),
  serviceAccounts: accounts.map((account) => ({
    ...account,
    rights: linesOf(authorizer.rightsOf([account])),
  })),
});

/** What an installed operator may do now. Where RBAC cannot be read, it has at least what its CSV asks for. */
export function reportOnCsv(csv: Csv, rbac: Rbac): RightsReport {
  const namespace = namespaceOf(csv);
  const targets = csv.metadata.annotations?.['olm.targetNamespaces']?.split(',');
  const known = rbac.unread.length > 0 ? withGrantsOf(rbac, csv, { namespace, targets }) : rbac;
  return reportOn(accountsOf(csv, namespace), new Authorizer(known));
}

export interface RightsChange {
  /** On what it will hold. Absent if its bundle could not be read. */
  verdict?: RightsVerdict;
  /** Set where the version before it had no such power. */
  gains?: SweepingPower;
  permissions: { added: PermissionLine[]; removed: PermissionLine[] };
}

/** What an operator gains and loses when a plan has run. */
export function changeOfRights(incoming: Incoming, rbac: Rbac, placement: Placement): RightsChange {
  const { csv, installed, manifests = [], shippedBefore = [] } = incoming;
  if (!csv) return { permissions: { added: [], removed: [] } };
  const { namespace, targets } = placement;
  // What the old bundle shipped stands in for live objects that cannot be read.
  const assumed = shippedRbac(shippedBefore, namespace).filter(({ kind }) => rbac.unread.includes(kind));
  const live = including({ ...rbac, objects: assumed }, rbac.objects);
  const shipped = shippedRbac(manifests, namespace);
  const before = new Authorizer(installed ? withGrantsOf(live, installed, placement) : live);
  const after = new Authorizer(
    withGrantsOf(including(installed ? withoutGrantsOf(live, installed) : live, shipped), csv, placement),
  );
  const accounts = accountsOf(csv, namespace);
  const had = installed ? before.rightsOf(accountsOf(installed, namespace)) : [];
  const has = after.rightsOf(accounts);

  const ownSubjects = accounts.flatMap(subjectsFor).filter((subject) => !subject.startsWith('Group '));
  const toOthers = (binding: Manifest) => {
    const others = distinct(subjectsOf(binding)).filter((subject) => !ownSubjects.includes(subject));
    const old = live.objects.findLast((object) => keyInRbac(object) === keyInRbac(binding));
    const held =
      old && others.every((subject) => subjectsOf(old).includes(subject)) ? before.grantedBy(old) : [];
    return inWords(others.length > 0 ? beyond(after.grantedBy(binding), held) : []).map((line) => ({
      ...line,
      text: t('let {{subjects}} {{right}}', { subjects: someOf(others, 3), right: line.text }),
    }));
  };
  const [oldPower, power] = [had, has].map(sweepingPowerOf);
  return {
    gains: oldPower === power || oldPower === 'cluster-admin' ? undefined : power,
    verdict: verdictOn(has, targets ? rbac.unread : [...rbac.unread, OperatorGroups.kind]),
    permissions: {
      added: [...linesOf(beyond(has, had)), ...shipped.filter(isBinding).flatMap(toOthers)],
      removed: linesOf(beyond(had, has)),
    },
  };
}
