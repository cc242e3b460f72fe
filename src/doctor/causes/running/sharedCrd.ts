import compare from 'semver/functions/compare.js';
import { Crds } from '../../../kube/kinds.ts';
import { byAge, keyOf } from '../../../kube/objects.ts';
import { isVersion } from '../../../olm/bundle/versionRange.ts';
import { installedAlongside, packageOfCsv } from '../../../olm/classic/csv.ts';
import type { CheckedOperator } from '../../../olm/classic/installation.ts';
import type { Operator } from '../../../olm/classic/operators.ts';
import { crdNamesOf } from '../../../olm/classic/ownership.ts';
import type { Csv } from '../../../olm/types.ts';
import { distinct, groupBy } from '../../../text/groupBy.ts';
import { sentences, someOf, t } from '../../../text/translate.ts';
import type { Examination } from '../../examination.ts';
import { finding, quote, type Finding } from '../../finding.ts';
import { csvsEverywhere } from '../../queries.ts';

/** A CRD is the whole cluster's, so the version that was installed last decides its schema for all. */
export function sharedCrdVersions(exam: Examination, operators: CheckedOperator[]): Finding[] {
  const { snapshot } = exam;
  const byCrd = groupBy(operators, ({ csv }) => (csv ? crdNamesOf(csv, 'owned') : []));
  const isShared = ([name, owners]: [string, Operator[]]) => {
    const crd = snapshot.get(Crds, name);
    return (
      owners.length > 1 ||
      (crd !== undefined && distinct(installedAlongside(crd).map((place) => place.split('/')[0])).length > 1)
    );
  };
  const shared = [...byCrd].filter(isShared);
  if (shared.length === 0) return [];
  const running = (csvsEverywhere(exam) ?? []).filter(
    ({ spec, status }) => isVersion(spec.version ?? '') && status?.phase === 'Succeeded',
  );
  const installs = groupBy(running, (csv) => crdNamesOf(csv, 'owned'));
  const mismatches = shared.flatMap(([name, owners]) => {
    const csvs =
      installs.get(name)?.toSorted((a, b) => compare(b.spec.version ?? '', a.spec.version ?? '')) ?? [];
    const [newest] = csvs;
    const older = csvs.filter(
      (csv) =>
        csv.spec.version !== newest?.spec.version && packageOfCsv(csv) === (newest && packageOfCsv(newest)),
    );
    return newest && older.length > 0
      ? [
          {
            name,
            owners,
            newest,
            older,
            latest:
              csvs
                .filter((csv) => csv.spec.version === newest.spec.version)
                .sort(byAge)
                .at(-1) ?? newest,
          },
        ]
      : [];
  });
  return [...groupBy(mismatches, ({ newest }) => keyOf(newest)).values()].map((same) => {
    const names = same.map(({ name }) => name).sort();
    const [{ newest, older, latest, owners }] = same;
    const created = ({ metadata }: Csv) => metadata.creationTimestamp ?? '';
    const downgraded = older.some((csv) => created(csv) >= created(latest));
    return finding(
      'crd-downgrade',
      { kind: Crds.kind, namespace: '', name: names[0] ?? '' },
      {
        severity: downgraded ? 'warning' : 'info',
        message: sentences(
          t('{{newest}} and the older {{older}} share {{crds}}.', {
            newest: keyOf(newest),
            older: someOf(older.map(keyOf), 5),
            crds: someOf(names, 5),
          }),
          downgraded
            ? t(
                'The older one was installed last, so its schema holds, and Kubernetes drops newer fields from objects.',
              )
            : t(
                'The newer schema holds now; installing the older version again would drop newer fields from objects.',
              ),
        ),
        remedy: t('Back up the objects, and upgrade every install to {{version}}.', {
          version: newest.spec.version,
        }),
        evidence: [latest, ...older.slice(0, 5)].flatMap((csv) =>
          quote(csv, 'metadata.creationTimestamp', created(csv)),
        ),
        affects: downgraded ? owners : [],
      },
    );
  });
}
