import type { Kind } from '../../../kube/kinds.ts';
import { trueCondition } from '../../../kube/objects.ts';
import { installationId } from '../../../model/installation.ts';
import { catalogKey } from '../../../model/package.ts';
import { catalogHealth } from '../../../olm/classic/catalogHealth.ts';
import { subscribedPackage, type OperatorName } from '../../../olm/classic/operators.ts';
import { parseResolverMessage, type Clause } from '../../../olm/classic/resolverMessage.ts';
import { HELD_CSV } from '../../../olm/gate.ts';
import { CatalogSources, Csvs, OperatorGroups } from '../../../olm/kinds.ts';
import { groupBy } from '../../../text/groupBy.ts';
import { t } from '../../../text/translate.ts';
import type { Examination } from '../../examination.ts';
import { finding, quoteCondition, type Finding, type Quote } from '../../finding.ts';
import { isUnresolved, type Neighbourhood } from '../../neighbourhood.ts';
import { unreachableCatalog } from '../catalogs/catalogUnreachable.ts';
import { catalogMissing, channelNotFound, packageNotFound, versionNotFound } from '../catalogs/notOffered.ts';
import { duplicateSubscriptions } from './duplicates.ts';
import { unreferencedCsvs } from './orphanedCsv.ts';
import { brokenChannel, unsatisfiable } from './unsatisfiable.ts';

interface Failure {
  message: string;
  clauses: Clause[];
  evidence: Quote[];
}

/** OLM puts one failure on every Subscription of a namespace. The cause is whatever its clauses name. */
export function failedResolution(exam: Examination, hood: Neighbourhood): Finding[] {
  const failures = currentFailures(exam, hood);
  const clauses = failures.flatMap((failure) => failure.clauses);
  const visible = [...duplicateSubscriptions(hood), ...unreferencedCsvs(exam, hood, clauses)];
  const explained = visible.some(({ severity }) => severity === 'error');
  const holdingUp = (found: Finding | undefined, evidence: Quote[] = []): Finding[] =>
    found
      ? [
          {
            ...found,
            evidence: [...found.evidence, ...evidence],
            affects: hood.subscribed.map(installationId),
          },
        ]
      : [];
  const sourceless = hood.subscribed.filter(({ subscription: { spec, status } }) =>
    trueCondition({ status }, 'CatalogSourcesUnhealthy')?.message?.endsWith(
      `${spec.sourceNamespace}/${spec.source} missing`,
    ),
  );
  return [
    ...visible,
    ...failures.flatMap((failure) => holdingUp(causeOf(exam, hood, failure, explained), failure.evidence)),
    ...[
      ...groupBy(sourceless, ({ subscription }) => catalogKey(subscribedPackage(subscription))).values(),
    ].flatMap(([first]) => holdingUp(catalogMissing(exam, first))),
  ];
}

function currentFailures(exam: Examination, hood: Neighbourhood): Failure[] {
  const failing = groupBy(hood.subscribed, ({ subscription }) => {
    const condition = trueCondition(subscription, 'ResolutionFailed');
    return condition ? (condition.message ?? condition.reason ?? '') : [];
  });
  return [...failing]
    .map(([message, [{ subscription }]]) => ({
      message,
      clauses: parseResolverMessage(message),
      evidence: quoteCondition(subscription, 'ResolutionFailed'),
    }))
    .filter(
      ({ message, clauses }) =>
        !message.includes(HELD_CSV) && !clauses.some((clause) => isOutdated(exam, hood, clause)),
    );
}

/** OLM often leaves the condition behind. A clause that is no longer true gives that away. */
function isOutdated({ snapshot }: Examination, { namespace, named }: Neighbourhood, clause: Clause): boolean {
  const isGone = (csv: string) => snapshot.sees(Csvs, namespace) && !snapshot.get(Csvs, csv, namespace);
  if (clause.type === 'unreferenced') return isGone(clause.csv);
  if ('bundles' in clause && clause.bundles.some(({ csv, installed }) => installed && isGone(csv)))
    return true;
  if (!('subscription' in clause)) return false;
  const operator = named.get(clause.subscription);
  // A file that holds nothing but one Subscription does not show that its neighbour has gone.
  if (!operator) return [Csvs, OperatorGroups].some((kind: Kind) => snapshot.sees(kind, namespace));
  const { spec, status } = operator.subscription;
  switch (clause.type) {
    case 'requires':
      return (
        Boolean(operator.csv && status?.installedCSV) && !clause.bundles.some(({ installed }) => installed)
      );
    case 'no-catalog':
      return spec.source !== clause.catalog || spec.sourceNamespace !== clause.catalogNamespace;
    case 'no-package':
      return spec.name !== clause.packageName;
    case 'no-channel':
      return spec.channel !== clause.channel;
    case 'no-version':
      return Boolean(status?.installedCSV) || (clause.csv !== undefined && spec.startingCSV !== clause.csv);
    default:
      return false;
  }
}

const NOT_OFFERED = {
  'no-catalog': catalogMissing,
  'no-package': packageNotFound,
  'no-channel': channelNotFound,
  'no-version': versionNotFound,
};

function causeOf(
  exam: Examination,
  hood: Neighbourhood,
  { message, clauses }: Failure,
  explained: boolean,
): Finding | undefined {
  const catalog = catalogIn(message);
  if (catalog) return stillFails(exam, hood, catalog) ? unreachableCatalog(exam, catalog) : undefined;
  for (const clause of clauses) {
    const operator = 'subscription' in clause && hood.named.get(clause.subscription);
    if (operator && clause.type !== 'exists' && clause.type !== 'requires')
      return NOT_OFFERED[clause.type](exam, operator);
  }
  const known = brokenChannel(hood, message) ?? unsatisfiable(hood, clauses);
  // Two CSVs of one package are an orphan or an upgrade under way, which other checks look into.
  const isSymptom = explained || clauses.some(({ type }) => type === 'unreferenced');
  const operator = hood.subscribed.find(isUnresolved) ?? hood.subscribed[0];
  if (known ?? (isSymptom || !operator)) return known;
  return finding('unrecognised', operator.subscription, {
    message: t('OLM cannot resolve this namespace: {{message}}', { message }),
    remedy: t("Change what the message names; catalog-operator's log may say more."),
  });
}

/** A catalog can accept connections and still fail to list its bundles, which shows in a Subscription that goes on waiting. */
function stillFails(
  exam: Examination,
  { subscribed }: Neighbourhood,
  { namespace, name }: OperatorName,
): boolean {
  const source = exam.snapshot.get(CatalogSources, name, namespace);
  const waiting = subscribed.some(isUnresolved);
  if (!source) return waiting || !exam.snapshot.sees(CatalogSources, namespace);
  return (
    catalogHealth(source) !== 'ready' ||
    (waiting && exam.longAgo(source.status?.connectionState?.lastConnect))
  );
}

function catalogIn(message: string): OperatorName | undefined {
  const groups = (
    /error using catalogsource (?<namespace>[^\s/]+)\/(?<name>[^\s:]+)/.exec(message) ??
    /failed to populate resolver cache from source (?<name>[^\s/]+)\/(?<namespace>[^\s:]+)/.exec(message) ??
    /error using catalog (?<name>\S+) \(in namespace (?<namespace>[^\s)]+)\)/.exec(message)
  )?.groups;
  return groups && { namespace: groups.namespace ?? '', name: groups.name ?? '' };
}
