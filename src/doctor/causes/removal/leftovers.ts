import { Crds, groupOf, kindDefinedBy } from '../../../kube/kinds.ts';
import { byAge, nameOf, namespaceOf, type Crd, type KubeObject } from '../../../kube/objects.ts';
import { healthOf } from '../../../model/health.ts';
import { installedAlongside, packageOfCsv } from '../../../olm/classic/csv.ts';
import type { CheckedOperator } from '../../../olm/classic/installation.ts';
import type { Operator, OperatorName } from '../../../olm/classic/operators.ts';
import { crdNamesOf } from '../../../olm/classic/ownership.ts';
import { packageByName } from '../../../olm/classic/plans.ts';
import { EXTENSION_LABEL } from '../../../olm/v1/types.ts';
import { stop } from '../../../review/concern.ts';
import { placeOf } from '../../../review/evidence.ts';
import { distinct, groupBy } from '../../../text/groupBy.ts';
import { listOf, sentences, someOf, t } from '../../../text/translate.ts';
import type { Examination } from '../../examination.ts';
import { describeSubject, finding, operatorKey, quote, subjectOf, type Finding } from '../../finding.ts';
import { csvsEverywhere } from '../../queries.ts';
import type { Repair } from '../../repair.ts';
import { deadConverter } from './deadServices.ts';

// OLM labels what it installs with `operators.coreos.com/PACKAGE.NAMESPACE`.
const COMPONENT_OF = /^operators\.coreos\.com\/(.+)\.([^.]*)$/;
// Long enough for any operator's clean-up to have shown progress.
const FINALIZING_SECONDS = 600;

/** The installs that a CRD came with. */
function originsOf(crd: Crd): OperatorName[] {
  const labelled = Object.keys(crd.metadata.labels ?? {}).flatMap((key) => {
    const [, name, namespace = ''] = COMPONENT_OF.exec(key) ?? [];
    return name ? [{ namespace, name }] : [];
  });
  const noted = installedAlongside(crd).map((place) => {
    const [namespace = '', csv = ''] = place.split('/');
    return { namespace, name: packageByName(csv) };
  });
  return noted.length > 0 ? noted : labelled;
}

/** CRDs that OLM installed and that no CSV owns any more. */
export function leftoverCrds(exam: Examination, operators: Operator[]): Finding[] {
  const { snapshot, scope } = exam;
  const csvs = csvsEverywhere(exam);
  if (!csvs) return [];
  // A CSV need not declare every CRD of its bundle, and a plan may be about to create one.
  const owned = new Set(csvs.flatMap((csv) => crdNamesOf(csv, 'owned')));
  const present = new Set([
    ...csvs.flatMap((csv) =>
      [packageOfCsv(csv), packageByName(nameOf(csv))].map((name) => `${namespaceOf(csv)}/${name ?? ''}`),
    ),
    ...operators.flatMap(({ namespace, packageName, subscription }) =>
      [packageName, packageByName(subscription?.status?.currentCSV ?? '')].map(
        (name) => `${namespace}/${name ?? ''}`,
      ),
    ),
  ]);
  const left = snapshot.list(Crds).filter((crd) => {
    const origins = owned.has(nameOf(crd)) || crd.metadata.labels?.[EXTENSION_LABEL] ? [] : originsOf(crd);
    return (
      origins.some(({ namespace }) => namespace === (scope.namespace ?? namespace)) &&
      !origins.some((origin) => present.has(operatorKey(origin)))
    );
  });
  return [
    ...groupBy(
      left.sort((a, b) => nameOf(a).localeCompare(nameOf(b))),
      (crd) => originsOf(crd)[0]?.name ?? '',
    ),
  ].flatMap(([packageName, crds]) => {
    const read = crds.map((crd) => exam.instances(nameOf(crd)));
    const objects = read.flatMap((found) => found?.objects ?? []);
    const leftovers = finding('leftovers', crds[0], {
      message: sentences(
        t('{{packageName}} is no longer installed, and left {{crds}}.', {
          packageName,
          crds: listOf(crds.map(nameOf)),
        }),
        objects.length > 0 &&
          t('Nothing looks after {{objects}}.', {
            objects: someOf(
              objects.map((object) => describeSubject(subjectOf(object))),
              5,
            ),
          }),
      ),
      remedy: t(
        'Installing the operator again takes them up. Deleting a CRD deletes all its objects, so back them up first.',
      ),
      evidence: crds.flatMap((crd) =>
        quote(crd, t('installed with'), originsOf(crd).map(operatorKey).join(', ')),
      ),
    });
    return [
      leftovers,
      ...read.flatMap((found) =>
        found ? [...stuckInstances(exam, found, packageName, true), ...deadConverter(exam, found)] : [],
      ),
    ];
  });
}

/** Instances of installed operators. A live cluster is asked only about those whose operator does not run. */
export function stuckWithOperator(exam: Examination, operators: CheckedOperator[]): Finding[] {
  const held = new Set(exam.snapshot.readings.map(({ kind }) => groupOf(kind)));
  const byCrd = groupBy(operators, ({ csv }) => (csv ? crdNamesOf(csv, 'owned') : []));
  return [...byCrd].flatMap(([crd, owners]) => {
    const worthReading =
      held.has(crd.slice(crd.indexOf('.') + 1)) || owners.some((owner) => healthOf(owner).state === 'failed');
    const found = worthReading ? exam.instances(crd) : undefined;
    return found ? stuckInstances(exam, found, owners[0].packageName ?? owners[0].name, false) : [];
  });
}

function stuckInstances(
  exam: Examination,
  { crd, objects }: { crd: Crd; objects: KubeObject[] },
  packageName: string,
  operatorIsGone: boolean,
): Finding[] {
  const stuck = objects
    .filter(
      ({ metadata: { deletionTimestamp, finalizers } }) =>
        deletionTimestamp &&
        finalizers?.length &&
        (operatorIsGone || exam.secondsSince(deletionTimestamp) > FINALIZING_SECONDS),
    )
    .sort(byAge);
  const [first] = stuck;
  const kind = kindDefinedBy(crd);
  if (!first || !kind) return [];
  const values = {
    packageName,
    objects: someOf(
      stuck.map((object) => describeSubject(subjectOf(object))),
      5,
    ),
    finalizers: listOf(distinct(stuck.flatMap(({ metadata }) => metadata.finalizers ?? []))),
  };
  const stripping: Repair = {
    action: 'edit',
    title: t('Strip the finalizers'),
    risk: stop(
      'strips-finalizer',
      t(
        '{{objects}} would go at once, without the clean-up that {{finalizers}} stands for. What it made, such as volumes or cloud resources, may be left behind.',
        { ...values, objects: listOf(stuck.map(placeOf)) },
      ),
    ),
    edits: stuck.map((object) => ({ do: 'patch', kind, object, patch: { metadata: { finalizers: null } } })),
  };
  return [
    finding('finalizer-stuck', first, {
      severity: operatorIsGone ? 'error' : 'warning',
      message: operatorIsGone
        ? t(
            'Deleting {{objects}} waits for the finalizer {{finalizers}}, but {{packageName}} is no longer installed to finish it.',
            values,
          )
        : t('Deleting {{objects}} has waited over ten minutes for the finalizer {{finalizers}}.', values),
      remedy: operatorIsGone
        ? t(
            'Install {{packageName}} again, so that it cleans up. Stripping the finalizer skips that.',
            values,
          )
        : t('See in the log of {{packageName}} what its clean-up waits for.', values),
      evidence: quote(first, 'metadata.deletionTimestamp', first.metadata.deletionTimestamp),
      repairs: operatorIsGone ? [stripping] : [],
    }),
  ];
}
