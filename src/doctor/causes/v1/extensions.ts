import { Deployments } from '../../../kube/kinds.ts';
import { conditionOf, nameOf, namespaceOf, trueCondition } from '../../../kube/objects.ts';
import { healthOf } from '../../../model/health.ts';
import { installationId } from '../../../model/installation.ts';
import { sourceOf } from '../../../olm/sourceAdapters.ts';
import { failureOf, type CheckedExtension } from '../../../olm/v1/extensions.ts';
import { selectedCatalogs } from '../../../olm/v1/resolve.ts';
import { ClusterCatalogs, type ClusterCatalog } from '../../../olm/v1/types.ts';
import { listOf, sentences, t } from '../../../text/translate.ts';
import type { Examination } from '../../examination.ts';
import { finding, quote, quoteCondition, type Finding } from '../../finding.ts';
import { partOf, type OlmPart } from '../olmDown.ts';
import { pullRemedy } from '../running/podRemedies.ts';
import { causeOfDeployment } from '../running/pods.ts';
import { explainExtensionError } from './extensionErrors.ts';

const V1_PROGRAMS = ['operator-controller-controller-manager', 'catalogd-controller-manager'];

export const v1Parts = (exam: Examination): OlmPart[] =>
  exam.snapshot
    .list(Deployments)
    .filter((deployment) => V1_PROGRAMS.includes(nameOf(deployment)))
    .map((deployment) => partOf(exam, deployment));

/** OLM v1's own programs, its catalogs, and each extension. */
export function v1Findings(exam: Examination, extensions: CheckedExtension[], parts: OlmPart[]): Finding[] {
  const down = parts.flatMap(({ name, namespace, cause }) =>
    cause
      ? finding(
          'olm-down',
          { kind: Deployments.kind, namespace, name },
          {
            ...cause,
            message: sentences(
              t(
                'OLM is down ({{names}}), so installs and upgrades stand still, and its statuses may be out of date.',
                { names: name },
              ),
              cause.message,
            ),
            affects: extensions.filter((extension) => healthOf(extension).state !== 'ready'),
            repairs: [],
          },
        )
      : [],
  );
  const catalogs = exam.snapshot.list(ClusterCatalogs).flatMap((catalog) => failingCatalog(catalog));
  return [
    ...down,
    ...catalogs,
    ...extensions.flatMap((checked) => [
      ...(down.length > 0 ? [] : failedExtension(exam, checked)),
      ...ofWorkloads(exam, checked),
      ...ofDeprecation(checked),
      ...withoutCatalog(exam, checked),
    ]),
  ];
}

function failingCatalog(catalog: ClusterCatalog): Finding[] {
  const { state, detail = '' } = sourceOf(catalog);
  if (state !== 'failed' && state !== 'warning') return [];
  return [
    finding('catalog-unreachable', catalog, {
      severity: state === 'failed' ? 'error' : 'warning',
      message: sentences(
        t('ClusterCatalog {{name}} cannot be unpacked: {{detail}}', { name: nameOf(catalog), detail }),
        state === 'warning' && t('It still serves what it had before.'),
      ),
      remedy: pullRemedy(detail),
      evidence: quoteCondition(catalog, 'Progressing'),
    }),
  ];
}

const ofWorkloads = (exam: Examination, checked: CheckedExtension) =>
  checked.deployments.flatMap((deployment) => {
    const cause = causeOfDeployment(exam, namespaceOf(deployment), nameOf(deployment));
    const isTunable = cause?.code === 'crash-loop' || cause?.code === 'out-of-memory';
    const remedy = isTunable
      ? t('Report this to its provider, or choose another version. OLM v1 undoes edits to the Deployment.')
      : cause?.remedy;
    return cause && remedy ? [finding(cause.code, deployment, { ...cause, remedy, affects: [checked] })] : [];
  });

function ofDeprecation(checked: CheckedExtension): Finding[] {
  const { extension, name } = checked;
  const message = trueCondition(extension, 'Deprecated')?.message;
  if (message === undefined) return [];
  return [
    finding('deprecated', extension, {
      message: t('The catalog has deprecated {{name}}, its channel or its version: {{message}}', {
        name,
        message,
      }),
      remedy: t("Nothing is blocked. Follow the catalog's advice."),
      evidence: quoteCondition(extension, 'Deprecated'),
      affects: [checked],
    }),
  ];
}

/** OLM v1 goes on reporting success for an installed extension that no catalog could upgrade. */
function withoutCatalog({ snapshot }: Examination, checked: CheckedExtension): Finding[] {
  const { extension, name, version } = checked;
  if (!version || failureOf(extension) || !snapshot.sees(ClusterCatalogs)) return [];
  const selected = selectedCatalogs(snapshot.list(ClusterCatalogs), extension.spec.source.catalog?.selector);
  if (selected.some(({ spec }) => spec.availabilityMode !== 'Unavailable')) return [];
  return [
    finding('catalog-missing', extension, {
      severity: 'warning',
      message: t('No available ClusterCatalog is selected by {{name}}, so it gets no upgrades.', { name }),
      remedy: t('Add or switch on a ClusterCatalog that has its package, or change its catalog selector.'),
      evidence: quoteCondition(extension, 'Progressing'),
      affects: [checked],
    }),
  ];
}

function failedExtension(exam: Examination, checked: CheckedExtension): Finding[] {
  const { extension } = checked;
  const error = failureOf(extension)?.message;
  const shared = { evidence: quoteCondition(extension, 'Progressing'), affects: [checked] };
  if (error === undefined) {
    const since =
      conditionOf(extension, 'Progressing')?.lastTransitionTime ?? extension.metadata.creationTimestamp;
    const isIgnored = !conditionOf(extension, 'Progressing') && exam.longAgo(since);
    return isIgnored
      ? [
          finding('unrecognised', extension, {
            ...shared,
            severity: 'warning',
            message: healthOf(checked).message,
            remedy: t('Check that operator-controller runs.'),
          }),
        ]
      : [];
  }
  const catalog = exam.snapshot.get(ClusterCatalogs, /from catalog "([^"]+)"/.exec(error)?.[1]);
  const [ofCatalog] = catalog ? failingCatalog(catalog) : [];
  if (ofCatalog) return [{ ...ofCatalog, affects: [installationId(checked)] }];
  const known = explainExtensionError(exam, extension, error);
  const selected = error.includes('no bundles found')
    ? selectedCatalogs(exam.snapshot.list(ClusterCatalogs), extension.spec.source.catalog?.selector)
    : [];
  const off = selected.filter(({ spec }) => spec.availabilityMode === 'Unavailable');
  if (off.length > 0 && off.length === selected.length)
    return off.map((found) => switchedOff(found, checked));
  const hint =
    off.length > 0 &&
    t('ClusterCatalog {{names}} is switched off, and may hold it.', { names: listOf(off.map(nameOf)) });
  return [finding(known.code, extension, { ...shared, ...known, message: sentences(known.message, hint) })];
}

/** One finding, however many extensions find no bundle for it. */
function switchedOff(catalog: ClusterCatalog, checked: CheckedExtension): Finding {
  return finding('catalog-missing', catalog, {
    message: t('ClusterCatalog {{name}} is switched off, so the extensions that select it find no bundle.', {
      name: nameOf(catalog),
    }),
    remedy: t('Set its spec.availabilityMode to Available, or let them select another catalog.'),
    evidence: [
      ...quote(catalog, 'spec.availabilityMode', 'Unavailable'),
      ...quoteCondition(checked.extension, 'Progressing'),
    ],
    affects: [checked],
  });
}
