import { Namespaces } from '../../../kube/kinds.ts';
import { byAge, keyOf, nameOf, namespaceOf } from '../../../kube/objects.ts';
import { ALL_NAMESPACES, missingMode, supportedModes } from '../../../olm/bundle/installModes.ts';
import { apiId, apisOf } from '../../../olm/classic/csv.ts';
import type { CheckedOperator } from '../../../olm/classic/installation.ts';
import {
  describeTargets,
  isGlobal,
  overlaps,
  providedApisOf,
  targetsOf,
} from '../../../olm/classic/operatorGroups.ts';
import type { Operator } from '../../../olm/classic/operators.ts';
import { Csvs, OperatorGroups } from '../../../olm/kinds.ts';
import type { Csv, OperatorGroup } from '../../../olm/types.ts';
import { stop } from '../../../review/concern.ts';
import { listOf, sentences, someOf, t } from '../../../text/translate.ts';
import type { Examination } from '../../examination.ts';
import { finding, quote, quoteCsv, type Finding } from '../../finding.ts';
import type { Neighbourhood } from '../../neighbourhood.ts';
import { csvsEverywhere } from '../../queries.ts';
import type { Repair } from '../../repair.ts';
import { widening } from './groupCount.ts';

/** The operator does not fit the OperatorGroup of its namespace, or collides with another's. */
export function groupMisfit(exam: Examination, operator: CheckedOperator, hood: Neighbourhood): Finding[] {
  const { csv, namespace } = operator;
  const [group] = exam.snapshot.list(OperatorGroups, namespace);
  if (!csv) return [];
  switch (csv.status?.reason) {
    case 'UnsupportedOperatorGroup':
    case 'NoTargetNamespaces':
      return unsupportedMode(csv, group, operator, hood);
    case 'InterOperatorGroupOwnerConflict':
      return [overlap(exam, csv, group, operator)];
    case 'OwnerConflict':
      return [secondProvider(csv, operator, hood)];
    default:
      return [];
  }
}

/** OLM takes a group's targets on trust, so its operators succeed and watch nothing. */
export function absentTargets(exam: Examination, { namespace, operators }: Neighbourhood): Finding[] {
  const [group] = exam.snapshot.list(OperatorGroups, namespace);
  const targets = group?.spec?.targetNamespaces ?? [];
  if (!group || operators.length === 0 || targets.length === 0) return [];
  if (targets.includes(namespace) || targets.includes(ALL_NAMESPACES)) return [];
  const exists = (name: string) => exam.exists(Namespaces, name, undefined, true);
  // A file without the group's own namespace does not hold them all.
  if (!targets.every((target) => exists(target) === false) || !exists(namespace)) return [];
  return [
    finding('namespace-missing', group, {
      severity: 'warning',
      message: t(
        'No namespace that OperatorGroup {{name}} targets exists ({{targets}}), so its operators watch nothing.',
        {
          name: nameOf(group),
          targets: someOf(targets, 5),
        },
      ),
      remedy: t("Correct the group's spec.targetNamespaces, or create the namespace."),
      evidence: quote(group, 'spec.targetNamespaces', targets.join(', ')),
      affects: operators,
    }),
  ];
}

function unsupportedMode(
  csv: Csv,
  group: OperatorGroup | undefined,
  operator: Operator,
  { namespace, operators }: Neighbourhood,
): Finding[] {
  const targets = group && targetsOf(group);
  // The group has been changed since, and OLM is about to notice.
  if (targets?.length && !missingMode(csv.spec, namespace, targets)) return [];
  const isAlone = operators.length === 1;
  const retargeting = (next: string[]): Repair[] =>
    group && isAlone && !missingMode(csv.spec, namespace, next)
      ? [
          {
            action: 'edit',
            title: t('Make the group watch {{targets}}', { targets: describeTargets(next) }),
            risk:
              isGlobal(group) && !next.includes(ALL_NAMESPACES)
                ? narrowing(namespace)
                : next.every((target) => targets?.includes(target))
                  ? undefined
                  : widening(namespace),
            edits: [
              {
                do: 'patch',
                kind: OperatorGroups,
                object: group,
                patch: {
                  spec: { selector: null, targetNamespaces: next.includes(ALL_NAMESPACES) ? null : next },
                },
              },
              { do: 'touch', kind: Csvs, object: csv },
            ],
          },
        ]
      : [];
  return [
    finding('unsupported-install-mode', csv, {
      message: sentences(
        t('{{csv}} supports only these install modes: {{modes}}.', {
          csv: nameOf(csv),
          modes: listOf(supportedModes(csv.spec)),
        }),
        group &&
          t('OperatorGroup {{name}} watches {{targets}}.', {
            name: nameOf(group),
            targets: describeTargets(targets ?? []),
          }),
      ),
      remedy: isAlone
        ? t("Change the group's targets to a mode that it supports.")
        : t(
            'Other operators share this group, so uninstall this one and install it in a namespace of its own.',
          ),
      evidence: quoteCsv(csv),
      affects: [operator],
      repairs: [[namespace], [ALL_NAMESPACES]].flatMap(retargeting),
    }),
  ];
}

/** OLM's own namespaces for global operators are shared by whoever installs next. */
const narrowing = (namespace: string) =>
  /^(openshift-)?operators$/.test(namespace)
    ? stop(
        'shared-group',
        t('{{namespace}} is where operators for all namespaces are installed, and this would end that.', {
          namespace,
        }),
      )
    : undefined;

function sharedApis(csv: Csv, other: Csv): string[] {
  const theirs = apisOf(other.spec, 'owned').map(apiId);
  return apisOf(csv.spec, 'owned')
    .map(apiId)
    .filter((api) => other !== csv && theirs.includes(api));
}

function overlap(exam: Examination, csv: Csv, group: OperatorGroup | undefined, operator: Operator): Finding {
  const { namespace } = operator;
  const groups = exam.objects({ kind: OperatorGroups }) ?? [];
  const apis = apisOf(csv.spec, 'owned').map(apiId);
  const providers = (csvsEverywhere(exam) ?? [])
    .filter((other) => sharedApis(csv, other).length > 0)
    .map(namespaceOf);
  const rivals = groups.filter(
    (other) =>
      namespaceOf(other) !== namespace &&
      (!group || overlaps(other, namespace, targetsOf(group))) &&
      (providers.includes(namespaceOf(other)) || providedApisOf(other).some((api) => apis.includes(api))),
  );
  const described = (found: OperatorGroup) => `${keyOf(found)} (${describeTargets(targetsOf(found))})`;
  // Where both installs have failed, they share one finding.
  const failed = (csvsEverywhere(exam) ?? []).filter(
    (other) =>
      other.status?.reason === csv.status?.reason &&
      sharedApis(csv, other).length > 0 &&
      rivals.some((rival) => namespaceOf(rival) === namespaceOf(other)),
  );
  return finding('overlapping-groups', [csv, ...failed].sort(byAge).at(-1) ?? csv, {
    message: sentences(
      t(
        '{{csv}} in {{namespace}} provides {{apis}} to namespaces in which another install already does, so OLM does not let it run.',
        { csv: nameOf(csv), namespace, apis: someOf(apis, 3) },
      ),
      rivals.length > 0 &&
        t('These OperatorGroups overlap: {{groups}}.', {
          groups: listOf([...(group ? [group] : []), ...rivals].map(described)),
        }),
    ),
    remedy: t('Give the groups targets that do not overlap, or uninstall one of the two and keep its CRDs.'),
    evidence: quoteCsv(csv),
    affects: [operator],
  });
}

function secondProvider(csv: Csv, operator: Operator, { operators }: Neighbourhood): Finding {
  const rivals = operators.flatMap((other) =>
    other !== operator && other.csv && sharedApis(csv, other.csv).length > 0 ? [other.csv] : [],
  );
  const all = [csv, ...rivals].sort(byAge);
  return finding('api-conflict', all.at(-1) ?? csv, {
    message: t('{{csvs}} provide the same API, {{api}}, and a namespace can hold only one provider.', {
      csvs: listOf(all.map(nameOf)),
      api: someOf(rivals[0] ? sharedApis(csv, rivals[0]) : apisOf(csv.spec, 'owned').map(apiId), 3),
    }),
    remedy: t('Uninstall one of them, and keep the CRD.'),
    evidence: quoteCsv(csv),
    affects: [operator],
  });
}
