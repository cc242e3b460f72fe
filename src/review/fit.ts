import { namespaceOf } from '../kube/objects.ts';
import type { BundleFacts } from '../model/bundle.ts';
import { missingMode, modeLabel, supportedModes } from '../olm/bundle/installModes.ts';
import { listOf, sentences, t } from '../text/translate.ts';
import { stop, type Concern } from './concern.ts';
import type { Evidence, Incoming } from './evidence.ts';
import type { Placement } from './rights/installed.ts';
import { otherProviders } from './providers.ts';

/** Why a bundle cannot watch these namespaces, if it cannot. */
export function modeMisfit(
  csv: string,
  bundle: BundleFacts,
  { namespace, targets }: Required<Placement>,
): string | undefined {
  const missing = missingMode(bundle, namespace, targets);
  return (
    missing &&
    t('{{csv}} does not support the mode "{{mode}}", which this needs. It supports: {{supported}}.', {
      csv,
      mode: modeLabel(missing),
      supported: listOf(supportedModes(bundle).map(modeLabel)) || t('none'),
    })
  );
}

/** Whether OLM would let the CSV run in its namespace's OperatorGroup. */
export function fitConcerns(
  { csv, csvName, subscription }: Incoming,
  { plan, targets, rivals }: Evidence,
): Concern[] {
  if (!csv || !targets?.length) return [];
  const placement = { namespace: namespaceOf(plan), targets };
  const misfit = modeMisfit(csvName, csv.spec, placement);
  const providers = rivals ? otherProviders(csv.spec, placement, rivals) : [];
  const conflict = sentences(
    t('OLM would not let {{csvName}} run.', { csvName }),
    ...providers.map(({ message }) => message),
    !subscription &&
      t(
        'It is a dependency, and OLM looks for those only in the same namespace. Install into the namespace that already has it.',
      ),
  );
  return [
    ...(misfit ? [stop('unsupported-mode', misfit)] : []),
    ...(providers.length > 0 ? [stop('api-conflict', conflict)] : []),
  ];
}
