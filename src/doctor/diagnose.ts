import { nameOf } from '../kube/objects';
import type { Snapshot } from '../kube/snapshot';
import { imagesIn, type ImageUse } from '../olm/images';
import type { CatalogSource } from '../olm/types';
import { extensionsIn, type CheckedExtension } from '../olm/v1/extensions';
import { groupBy } from '../text/groupBy';
import { deprecated, noUpgradePath } from './causes/catalogAdvice';
import { catalogPods, catalogsInScope, unreachableCatalogs } from './causes/catalogUnreachable';
import { blockedClusterUpgrade, blockersOfUpgrade } from './causes/clusterUpgrade';
import { crdMissing } from './causes/crdMissing';
import { csvMissing } from './causes/csvMissing';
import { deadApiServices, deadWebhooks } from './causes/deadServices';
import { v1Findings, v1Parts } from './causes/extensions';
import { failedInstall, notUpgradeable } from './causes/failedCsv';
import { failedPlan } from './causes/failedPlan';
import { withGitOpsAdvice } from './causes/gitOps';
import { wrongGroupCount } from './causes/groupCount';
import { groupMisfit } from './causes/groupFit';
import { leftoverCrds, stuckWithOperator } from './causes/leftovers';
import { olmDown, olmParts, type OlmPart } from './causes/olmDown';
import { brokenWorkloads } from './causes/pods';
import { unmetRequirements } from './causes/requirements';
import { failedResolution } from './causes/resolution';
import { serviceAccountMissing } from './causes/serviceAccountMissing';
import { sharedCrdVersions } from './causes/sharedCrd';
import { stalePlans } from './causes/stalePlans';
import { stuckCsv, terminatingNamespaces, withStuckNamespaces } from './causes/stuckDeletion';
import { unfinishedActions } from './causes/unfinishedAction';
import { failedUnpacking } from './causes/unpacking';
import { unrecognised } from './causes/unrecognised';
import { waitingPlan } from './causes/waitingPlan';
import { Examination, type Answer, type Need, type Scope } from './examination';
import { CODES, findingId, operatorKey, SEVERITIES, subjectOf, type Code, type Finding } from './finding';
import { Memory } from './memory';
import {
  isUnresolved,
  namespacesInUse,
  neighbourhoodOf,
  type CheckedOperator,
  type Neighbourhood,
} from './neighbourhood';
import { uncheckedIn } from './unchecked';

export interface Diagnosis {
  /** Worst first. */
  findings: Finding[];
  operators: CheckedOperator[];
  extensions: CheckedExtension[];
  olm: OlmPart[];
  catalogs: { source: CatalogSource; images: ImageUse[] }[];
  /** What could not be checked, in words. */
  unchecked: string[];
  /** All that the checks asked for, answered or not. */
  needs: Need[];
}

type OperatorCheck = (exam: Examination, operator: CheckedOperator, hood: Neighbourhood) => Finding[];

// In the order in which an install gets there. What comes after the first error is its symptom.
const INSTALL_CHECKS: OperatorCheck[] = [
  failedPlan,
  csvMissing,
  groupMisfit,
  notUpgradeable,
  unmetRequirements,
  crdMissing,
  serviceAccountMissing,
  failedInstall,
  brokenWorkloads,
];

const isError = ({ severity }: Finding) => severity === 'error';

export function diagnose(
  snapshot: Snapshot,
  scope: Scope,
  answers: (key: string) => Answer | undefined,
  memory = new Memory(),
): Diagnosis {
  const exam = new Examination(snapshot, scope, answers);
  const unfinished = groupBy(unfinishedActions(exam), ({ subject }) => subject.namespace);
  // Whatever is missing in these is being deleted on purpose.
  const ending = new Set(terminatingNamespaces(exam).map(nameOf));
  const examined = memory.each(exam, namespacesInUse(snapshot, scope.namespace), (own, namespace) => {
    const hood = neighbourhoodOf(snapshot, namespace);
    return {
      hood,
      findings: ending.has(namespace) ? [] : examineNamespace(own, hood, unfinished.get(namespace) ?? []),
    };
  });
  const operators = examined.flatMap(({ hood }) => hood.operators);
  const olm = olmParts(exam);
  const ofOlm = olmDown(exam, olm, operators);
  const olmRuns = !ofOlm.some(({ code }) => code === 'olm-down');
  const extensions = extensionsIn(snapshot, scope.namespace);
  const v1 = v1Parts(exam);

  const named = [
    ...v1Findings(exam, extensions, v1),
    ...ofOlm,
    ...[...unfinished.values()].flat(),
    ...unreachableCatalogs(exam, operators),
    ...examined.flatMap(({ findings }) => findings),
    ...(olmRuns ? operators.flatMap((operator) => stuckCsv(exam, operator)) : []),
    ...sharedCrdVersions(exam, operators),
  ];
  const explained = new Set(
    named
      .filter(({ severity, code }) => severity === 'error' || EXPLAINING.includes(code))
      .flatMap(({ affects }) => affects.map(operatorKey)),
  );
  const unexplained = olmRuns
    ? operators.filter((operator) => !explained.has(operatorKey(operator)) && !ending.has(operator.namespace))
    : [];
  const ofOperators = [...named, ...unexplained.flatMap((operator) => unrecognised(exam, operator))];
  const findings = scope.beyondOperators ? withSurroundings(exam, ofOperators, operators) : ofOperators;
  const catalogs = catalogsInScope(exam).map((source) => ({
    source,
    images: scope.beyondOperators
      ? imagesIn(catalogPods(exam, subjectOf(source), true), [source.spec.image ?? ''])
      : [],
  }));
  const needs = [...exam.needs.values()];
  return {
    findings: worstFirst(merged(withGitOpsAdvice(findings, operators))),
    operators,
    extensions,
    olm: [...olm, ...v1],
    catalogs,
    unchecked: uncheckedIn(exam, [...olm, ...v1], answers),
    needs,
  };
}

/** Warnings that account for an operator's standing still. */
const EXPLAINING: Code[] = ['not-upgradeable', 'scaled-to-zero', 'unfinished-action'];

function examineNamespace(exam: Examination, hood: Neighbourhood, unfinished: Finding[]): Finding[] {
  const groups = wrongGroupCount(exam, hood);
  const unpacking = failedUnpacking(exam, hood);
  const blocking = [...groups, ...failedResolution(exam, hood), ...unpacking];
  const notUnpacked = new Set(unpacking.flatMap(({ affects }) => affects.map(({ name }) => name)));
  const own = hood.operators.flatMap((operator) => {
    if (
      groups.some(({ code }) => code.includes('operator-group')) ||
      operator.csv?.metadata.deletionTimestamp
    )
      return [];
    const found: Finding[] = [];
    for (const check of INSTALL_CHECKS) {
      if (found.some(isError)) break;
      if (check !== failedPlan || !notUnpacked.has(operator.name)) found.push(...check(exam, operator, hood));
    }
    // While two CSVs of one package exist, OLM cannot resolve anything beside them.
    const blocked = operator.csvs.length > 1 && found.length > 0 ? hood.subscribed.filter(isUnresolved) : [];
    return found.map((cause) => ({
      ...cause,
      affects: [...cause.affects, ...blocked.map(({ namespace, name }) => ({ namespace, name }))],
    }));
  });
  const found = [...blocking, ...own, ...waitingPlan(exam, hood)];
  return [
    ...found,
    ...stalePlans(exam, hood, [...found, ...unfinished]),
    ...hood.subscribed.flatMap(deprecated),
    ...(blocking.some(isError) ? [] : hood.subscribed.flatMap((operator) => noUpgradePath(exam, operator))),
  ];
}

function withSurroundings(exam: Examination, findings: Finding[], operators: CheckedOperator[]): Finding[] {
  return withStuckNamespaces(exam, [
    ...findings,
    ...leftoverCrds(exam, operators),
    ...stuckWithOperator(exam, operators),
    ...deadWebhooks(exam),
    ...deadApiServices(exam),
    ...blockedClusterUpgrade(exam, operators),
    ...(exam.scope.upgradeTo ? blockersOfUpgrade(exam, operators, exam.scope.upgradeTo) : []),
  ]);
}

/** A cause that was met from several sides is one finding. */
function merged(findings: Finding[]): Finding[] {
  const once = <T>(items: T[], keyOf: (item: T) => string) =>
    [...groupBy(items, keyOf).values()].map(([first]) => first);
  return [...groupBy(findings, findingId).values()].map((same) => {
    const [worst = same[0]] = worstFirst(same);
    return {
      ...worst,
      evidence: once(
        same.flatMap(({ evidence }) => evidence),
        ({ text }) => text,
      ),
      affects: once(
        same.flatMap(({ affects }) => affects),
        operatorKey,
      ),
      repairs: once(
        same.flatMap(({ repairs }) => repairs),
        ({ title }) => title,
      ),
    };
  });
}

const ORDER = Object.keys(CODES);

const worstFirst = (findings: Finding[]) =>
  findings.toSorted(
    (a, b) =>
      SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
      ORDER.indexOf(a.code) - ORDER.indexOf(b.code) ||
      findingId(a).localeCompare(findingId(b)),
  );
