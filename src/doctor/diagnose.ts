import { nameOf } from '../kube/objects.ts';
import type { Snapshot } from '../kube/snapshot.ts';
import { healthOf, type Health } from '../model/health.ts';
import { installationId, installationKey, type Installation } from '../model/installation.ts';
import type { ImageUse } from '../olm/bundle/images.ts';
import { isClassic, type CheckedOperator } from '../olm/classic/installation.ts';
import type { SourceObject } from '../olm/sources.ts';
import { extensionsIn } from '../olm/v1/extensions.ts';
import { ClusterCatalogs } from '../olm/v1/types.ts';
import { groupBy } from '../text/groupBy.ts';
import { deprecated, noUpgradePath } from './causes/catalogs/catalogAdvice.ts';
import {
  catalogsInScope,
  imagesOfCatalog,
  unreachableCatalogs,
} from './causes/catalogs/catalogUnreachable.ts';
import { blockedClusterUpgrade, blockersOfUpgrade } from './causes/clusterUpgrade.ts';
import { withGitOpsAdvice } from './causes/gitOps.ts';
import { olmDown, olmParts, type OlmPart } from './causes/olmDown.ts';
import { failedLonePlan, failedPlan } from './causes/plans/failedPlan.ts';
import { stalePlans } from './causes/plans/stalePlans.ts';
import { failedUnpacking } from './causes/plans/unpacking.ts';
import { waitingPlan } from './causes/plans/waitingPlan.ts';
import { deadApiServices, deadWebhooks, failingWebhooks } from './causes/removal/deadServices.ts';
import { leftoverCrds, stuckWithOperator } from './causes/removal/leftovers.ts';
import { stuckCsv, terminatingNamespaces, withStuckNamespaces } from './causes/removal/stuckDeletion.ts';
import { wrongGroupCount } from './causes/resolving/groupCount.ts';
import { absentTargets, groupMisfit } from './causes/resolving/groupFit.ts';
import { failedResolution } from './causes/resolving/resolution.ts';
import { crdMissing } from './causes/running/crdMissing.ts';
import { csvMissing } from './causes/running/csvMissing.ts';
import { failedInstall, notUpgradeable } from './causes/running/failedCsv.ts';
import { installLoop } from './causes/running/installLoop.ts';
import { brokenWorkloads } from './causes/running/pods.ts';
import { unmetRequirements } from './causes/running/requirements.ts';
import { serviceAccountMissing } from './causes/running/serviceAccountMissing.ts';
import { sharedCrdVersions } from './causes/running/sharedCrd.ts';
import { unfinishedActions } from './causes/unfinishedAction.ts';
import { unrecognised } from './causes/unrecognised.ts';
import { v1Findings, v1Parts } from './causes/v1/extensions.ts';
import { Examination, type AnswerTo, type Need, type Scope } from './examination.ts';
import { asCause, CODES, findingId, SEVERITIES, type Code, type Finding } from './finding.ts';
import { Memory } from './memory.ts';
import { isUnresolved, namespacesInUse, type Neighbourhood } from './neighbourhood.ts';
import { uncheckedIn } from './unchecked.ts';

export interface Diagnosed extends Installation {
  health: Health;
  /** Those that hold it up or concern it, worst first. */
  findings: Finding[];
}

export interface Diagnosis {
  /** Worst first. */
  findings: Finding[];
  operators: CheckedOperator[];
  installations: Diagnosed[];
  olm: OlmPart[];
  catalogs: { source: SourceObject; images: ImageUse[] }[];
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
  installLoop,
];

const isError = ({ severity }: Finding) => severity === 'error';

export function diagnose(
  snapshot: Snapshot,
  scope: Scope,
  answers: AnswerTo,
  memory = new Memory(),
): Diagnosis {
  const exam = new Examination(snapshot, scope, answers);
  // Whatever is missing in these is being deleted on purpose.
  const ending = new Set(terminatingNamespaces(exam).map(nameOf));
  const examined = memory.each(exam, namespacesInUse(snapshot, scope.namespace), examineNamespace);
  const operators = examined.flatMap(({ hood }) => hood.operators);
  const olm = olmParts(exam);
  const ofOlm = olmDown(exam, olm, operators);
  const olmRuns = !ofOlm.some(({ code }) => code === 'olm-down');
  const extensions = extensionsIn(snapshot, scope.namespace);
  const installations = [...operators, ...extensions];
  const v1 = v1Parts(exam);

  const named = [
    ...v1Findings(exam, extensions, v1),
    ...ofOlm,
    ...unfinishedActions(exam),
    ...unreachableCatalogs(exam, operators),
    ...examined.flatMap(({ hood, findings }) => (ending.has(hood.namespace) ? [] : findings)),
    ...(olmRuns ? operators.flatMap((operator) => stuckCsv(exam, operator)) : []),
    ...sharedCrdVersions(exam, operators),
  ];
  const explained = new Set(
    named
      .filter(({ severity, code }) => severity === 'error' || EXPLAINING.includes(code))
      .flatMap(({ affects }) => affects.map(installationKey)),
  );
  const unexplained = olmRuns
    ? operators.filter(
        (operator) => !explained.has(installationKey(operator)) && !ending.has(operator.namespace),
      )
    : [];
  const ofOperators = [...named, ...unexplained.flatMap((operator) => unrecognised(exam, operator))];
  const findings = scope.beyondOperators ? withSurroundings(exam, ofOperators, installations) : ofOperators;
  const catalogs = [...catalogsInScope(exam), ...snapshot.list(ClusterCatalogs)].map((source) => ({
    source,
    images: scope.beyondOperators ? imagesOfCatalog(exam, source) : [],
  }));
  const ordered = worstFirst(merged(withGitOpsAdvice(findings, operators)));
  return {
    findings: ordered,
    operators,
    installations: judged(installations, ordered),
    olm: [...olm, ...v1],
    catalogs,
    unchecked: uncheckedIn(exam, [...olm, ...v1]),
    needs: [...exam.needs.values()],
  };
}

// These have a place of their own on the pages, and say nothing of health unless they do harm.
const SHOWN_ELSEWHERE: Code[] = ['approval-needed', 'unfinished-action'];

function judged(installations: Installation[], findings: Finding[]): Diagnosed[] {
  const byInstallation = groupBy(
    findings.filter((found) => isError(found) || !SHOWN_ELSEWHERE.includes(found.code)),
    ({ affects }) => affects.map(installationKey),
  );
  return installations.map((installation) => {
    const own: Finding[] = byInstallation.get(installationKey(installation)) ?? [];
    return { ...installation, findings: own, health: healthOf(installation, own.map(asCause)) };
  });
}

/** Warnings that account for an operator's standing still. */
const EXPLAINING: Code[] = ['install-loops', 'not-upgradeable', 'scaled-to-zero', 'unfinished-action'];

/** Its result is remembered by what it reads, so it must take nothing from elsewhere. */
function examineNamespace(exam: Examination, hood: Neighbourhood): Finding[] {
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
      affects: [...cause.affects, ...blocked.map(installationId)],
    }));
  });
  const found = [...blocking, ...own, ...failedLonePlan(exam, hood), ...waitingPlan(exam, hood)];
  return [
    ...found,
    ...absentTargets(exam, hood),
    ...stalePlans(exam, hood, found),
    ...hood.subscribed.flatMap(deprecated),
    ...(blocking.some(isError) ? [] : hood.subscribed.flatMap((operator) => noUpgradePath(exam, operator))),
  ];
}

function withSurroundings(exam: Examination, findings: Finding[], installations: Installation[]): Finding[] {
  const operators = installations.filter(isClassic);
  return withStuckNamespaces(exam, [
    ...findings,
    ...leftoverCrds(exam, operators),
    ...stuckWithOperator(exam, operators),
    ...deadWebhooks(exam),
    ...failingWebhooks(exam, operators),
    ...deadApiServices(exam),
    // Of two findings about one object, the first one's words stay.
    ...(exam.scope.upgradeTo ? blockersOfUpgrade(exam, installations, exam.scope.upgradeTo) : []),
    ...blockedClusterUpgrade(exam, installations),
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
        installationKey,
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
