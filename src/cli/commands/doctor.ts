import { describeSubject, type Severity } from '../../doctor/finding.ts';
import { imageReport, ownerName } from '../../doctor/imageReport.ts';
import { Namespaces, type Kind } from '../../kube/kinds.ts';
import { installationKey } from '../../model/installation.ts';
import type { Examined } from '../../observer/diagnosis.ts';
import { examineFile } from '../../observer/examine.ts';
import { mirrorList } from '../../olm/bundle/images.ts';
import { CatalogSources, InstallPlans, OperatorGroups } from '../../olm/kinds.ts';
import { upgradeTarget, type UpgradeTarget } from '../../olm/openshift/compatibility.ts';
import { sentences } from '../../text/translate.ts';
import { expectNamespace } from '../names.ts';
import { readSavedCluster } from '../savedCluster.ts';
import { print, printJson } from '../terminal.ts';
import type { DoctorOptions } from './doctorLive.ts';

export async function doctor(options: DoctorOptions): Promise<void> {
  const { from, namespace, fix } = options;
  if (namespace !== undefined) expectNamespace(namespace);
  if (from !== undefined && fix) throw new Error('--fix needs the cluster itself; leave out --from.');
  const target = options.upgradeTo === undefined ? undefined : upgradeTarget(options.upgradeTo);
  if (options.upgradeTo !== undefined && !target)
    throw new Error('--upgrade-to takes a version of OpenShift or Kubernetes, such as 4.22 or 1.35.');
  // A file needs none of the code that connects, which takes as long to load as the rest takes to run.
  const { examined, repairs } =
    from === undefined
      ? await (await import('./doctorLive.ts')).examineAndFix(options, target)
      : { examined: await examineSaved(from, namespace, target), repairs: undefined };
  if (options.json) printJson({ ...asJson(examined), repairs });
  else printDiagnosis(examined, options);
  const failing: Severity[] = ['error', options.failOn ?? 'error'];
  process.exitCode = examined.findings.some(({ severity }) => failing.includes(severity)) ? 1 : 0;
}

async function examineSaved(from: string, namespace?: string, target?: UpgradeTarget): Promise<Examined> {
  const saved = await readSavedCluster(from);
  const examined = await examineFile(saved, namespace, target);
  const isInFile =
    namespace === undefined ||
    namespace === saved.namespace ||
    examined.installations.length > 0 ||
    saved.snapshot.get(Namespaces, namespace) !== undefined ||
    [InstallPlans, OperatorGroups, CatalogSources].some(
      (kind: Kind) => saved.snapshot.list(kind, namespace).length > 0,
    );
  if (!isInFile) throw new Error(`The file holds nothing from namespace ${namespace}.`);
  return examined;
}

/** As in a subject, what belongs to the whole cluster has an empty namespace. */
const placed = ({ namespace = '', name }: { namespace?: string; name: string }) => ({ namespace, name });

function asJson(examined: Examined) {
  const { findings, unchecked } = examined;
  const images = imageReport(examined);
  return {
    findings: findings.map((found) => ({
      ...found,
      affects: found.affects.map(placed),
      repairs: found.repairs.map(({ title }) => title),
    })),
    unchecked,
    images: images.map((owner) => ({ ...placed(owner), images: owner.images })),
    mirror: mirrorList(images.flatMap((owner) => owner.images)),
  };
}

function printDiagnosis(examined: Examined, { images, from, fix }: DoctorOptions): void {
  const { findings, unchecked, installations } = examined;
  for (const { severity, code, subject, message, remedy, evidence, affects, repairs } of findings) {
    print(`${severity.toUpperCase()} ${code}: ${describeSubject(subject)}`);
    print(`  ${message}`);
    if (affects.length > 0) print(`  Concerns: ${affects.map(installationKey).join(', ')}`);
    for (const { source, text } of evidence) print(`  > ${source}: ${text}`);
    print(`  Remedy: ${remedy}`);
    if (repairs[0] && !from && !fix) print(`  --fix offers: ${repairs[0].title}`);
    print('');
  }
  for (const owner of images ? imageReport(examined) : []) {
    print(ownerName(owner));
    for (const { image, digest, running, stray } of owner.images)
      print(
        sentences(
          `  ${image}`,
          running && `runs ${digest ?? ''}`,
          stray && '(another registry than the rest)',
        ),
      );
  }
  if (unchecked.length > 0) print('Not checked:');
  for (const line of unchecked) print(`  ${line}`);
  const count = (wanted: Severity) => findings.filter(({ severity }) => severity === wanted).length;
  print(`Operators: ${installations.length}. Errors: ${count('error')}. Warnings: ${count('warning')}.`);
}
