import { headerOf, Namespaces, ServiceAccounts } from '../../../kube/kinds.ts';
import { byAge, nameOf, type KubeObject } from '../../../kube/objects.ts';
import type { BundleFacts } from '../../../model/bundle.ts';
import { ALL_NAMESPACES, missingMode } from '../../../olm/bundle/installModes.ts';
import { describeTargets, isGlobal, targetsOf } from '../../../olm/classic/operatorGroups.ts';
import type { Operator } from '../../../olm/classic/operators.ts';
import { Csvs, OperatorGroups, Subscriptions } from '../../../olm/kinds.ts';
import type { OperatorGroup } from '../../../olm/types.ts';
import { stop, type Concern } from '../../../review/concern.ts';
import { distinct } from '../../../text/groupBy.ts';
import { listOf, sentences, t } from '../../../text/translate.ts';
import type { Examination } from '../../examination.ts';
import { finding, quote, quoteCsv, type Finding } from '../../finding.ts';
import { followedChannel, offerOf, type Neighbourhood } from '../../neighbourhood.ts';
import { deleting, type Edit, type Repair } from '../../repair.ts';

/** With none or two, OLM makes no plan and reports nothing. */
export function wrongGroupCount(exam: Examination, hood: Neighbourhood): Finding[] {
  const { namespace, operators } = hood;
  const groups = exam.snapshot.list(OperatorGroups, namespace).sort(byAge);
  const reasons = operators.map(({ csv }) => csv?.status?.reason);
  const seen = exam.snapshot.sees(OperatorGroups, namespace);
  if (operators.length === 0) return [];
  if (seen ? groups.length === 0 : reasons.includes('NoOperatorGroup')) return [noGroup(exam, hood, seen)];
  if (seen ? groups.length > 1 : reasons.includes('TooManyOperatorGroups'))
    return [manyGroups(exam, hood, groups)];
  return groups.flatMap((group) => missingInstaller(exam, group, hood));
}

/** Undefined if the modes of one of them are not known. */
function bundlesIn(exam: Examination, { operators, named }: Neighbourhood): BundleFacts[] | undefined {
  const bundles = operators.map(({ csv, name }) => {
    const subscribed = named.get(name);
    const offer = !csv && subscribed ? offerOf(exam, subscribed) : undefined;
    return csv?.spec ?? (offer && subscribed && followedChannel(offer, subscribed.subscription)?.bundle);
  });
  return bundles.every((bundle) => bundle !== undefined) ? bundles : undefined;
}

const suits = (bundles: BundleFacts[] | undefined, namespace: string, targets: string[]) =>
  bundles?.every((bundle) => !missingMode(bundle, namespace, targets)) ?? false;

/** Without this, OLM takes minutes to notice. */
const touches = ({ operators }: Neighbourhood): Edit[] =>
  operators.flatMap(({ csv, subscription }): Edit[] => [
    ...(subscription ? [{ do: 'touch' as const, kind: Subscriptions, object: subscription }] : []),
    ...(csv ? [{ do: 'touch' as const, kind: Csvs, object: csv }] : []),
  ]);

export const widening = (namespace: string): Concern =>
  stop(
    'widens-permissions',
    t('The operators in {{namespace}} would get their rights in more namespaces.', { namespace }),
  );

function noGroup(exam: Examination, hood: Neighbourhood, repairable: boolean): Finding {
  const { namespace, operators } = hood;
  const bundles = bundlesIn(exam, hood);
  const before = operators
    .map(({ csv }) => csv?.metadata.annotations?.['olm.targetNamespaces'])
    .find((targets) => targets !== undefined);
  const choices = distinct([before ?? namespace, namespace, ALL_NAMESPACES]).map((targets) =>
    targets.split(','),
  );
  const creating = (targets: string[]): Repair => ({
    action: 'edit',
    title: t('Create a group for {{targets}}', { targets: describeTargets(targets) }),
    risk: [namespace, before].includes(targets.join()) ? undefined : widening(namespace),
    edits: [
      {
        do: 'create',
        kind: OperatorGroups,
        object: {
          ...headerOf(OperatorGroups, namespace, namespace),
          spec: targets.includes(ALL_NAMESPACES) ? {} : { targetNamespaces: targets },
        },
      },
      ...touches(hood),
    ],
    releases: namespace,
  });
  return finding(
    'no-operator-group',
    { kind: Namespaces.kind, namespace, name: namespace },
    {
      message: t('{{namespace}} has no OperatorGroup, and OLM needs exactly one.', { namespace }),
      remedy: t('Create one, whose targets every operator here supports.'),
      evidence: [
        { source: `${OperatorGroups.plural} -n ${namespace}`, text: t('None.') },
        ...operators.flatMap(({ csv }) => (csv ? quoteCsv(csv) : [])),
      ],
      affects: operators,
      repairs: repairable
        ? choices.filter((targets) => suits(bundles, namespace, targets)).map(creating)
        : [],
    },
  );
}

/** The only one that is older than an installed CSV. The CSV's annotation is no guide: OLM writes each group's name into it in turn. */
function groupInUse(operators: Operator[], groups: OperatorGroup[]): OperatorGroup | undefined {
  const created = ({ metadata }: KubeObject) => metadata.creationTimestamp ?? '';
  const [first] = operators.flatMap(({ csvs }) => csvs).sort(byAge);
  const older = first ? groups.filter((group) => created(group) <= created(first)) : [];
  return older.length === 1 ? older[0] : undefined;
}

function manyGroups(exam: Examination, hood: Neighbourhood, groups: OperatorGroup[]): Finding {
  const { namespace, operators } = hood;
  const bundles = bundlesIn(exam, hood);
  const inUse = groupInUse(operators, groups);
  const candidates = inUse
    ? [inUse]
    : groups
        .filter((group) => !bundles || suits(bundles, namespace, targetsOf(group)))
        .sort((a, b) => Number(isGlobal(a)) - Number(isGlobal(b)));
  const [best = groups[0]] = candidates;
  const keeping = (kept: OperatorGroup): Repair => {
    const others = groups.filter((group) => group !== kept);
    const isWider = (other: OperatorGroup) =>
      (other.spec?.serviceAccountName && !kept.spec?.serviceAccountName) ||
      (!isGlobal(other) && targetsOf(kept).some((target) => !targetsOf(other).includes(target)));
    return {
      action: 'edit',
      title: t('Keep only {{name}}', { name: nameOf(kept) }),
      risk: kept !== inUse && others.some(isWider) ? widening(namespace) : undefined,
      edits: [...deleting(OperatorGroups, ...others), ...touches(hood)],
      releases: namespace,
    };
  };
  return finding(
    'many-operator-groups',
    { kind: Namespaces.kind, namespace, name: namespace },
    {
      message: t('{{namespace}} has OperatorGroups {{name}}, and OLM needs exactly one.', {
        namespace,
        name: listOf(groups.map(nameOf)),
      }),
      remedy: sentences(
        best ? t('Delete all but {{name}}.', { name: nameOf(best) }) : t('Delete all but one.'),
        inUse && t('That is the one which the installed operators belong to.'),
        t('Then add a label to each Subscription and CSV, so that OLM looks again.'),
      ),
      evidence: groups.flatMap((group) => quote(group, t('targets'), describeTargets(targetsOf(group)))),
      affects: operators,
      repairs: candidates.map(keeping),
    },
  );
}

function missingInstaller(
  exam: Examination,
  group: OperatorGroup,
  { namespace, subscribed }: Neighbourhood,
): Finding[] {
  const name = group.spec?.serviceAccountName;
  if (!name || exam.exists(ServiceAccounts, name, namespace) !== false) return [];
  return [
    finding('service-account-missing', group, {
      message: t(
        'OperatorGroup {{group}} installs as ServiceAccount {{name}}, which does not exist, so no plan can run.',
        { group: nameOf(group), name },
      ),
      remedy: t('Create that ServiceAccount with the rights that the installs need.'),
      evidence: quote(group, 'spec.serviceAccountName', name),
      affects: subscribed,
    }),
  ];
}
