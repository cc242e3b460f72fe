import type { Diagnosis } from '../../doctor/diagnose.ts';
import { operatorKey } from '../../doctor/finding.ts';
import { keyOf } from '../../kube/objects.ts';
import type { Snapshot } from '../../kube/snapshot.ts';
import { CATALOG_STATES, catalogHealth } from '../../olm/catalogHealth.ts';
import type { ImageUse } from '../../olm/images.ts';
import { sourceOf } from '../../olm/sourceFacts.ts';
import { ClusterCatalogs } from '../../olm/v1/types.ts';
import { t } from '../../text/translate.ts';
import { SimpleTable } from '../components/SimpleTable.tsx';
import { StateLabel } from '../components/StateLabel.tsx';

export function OlmHealth({
  diagnosis: { olm, catalogs, findings },
  snapshot,
}: {
  diagnosis: Diagnosis;
  snapshot: Snapshot;
}) {
  const images = (uses: ImageUse[]) => (
    <span key="images" className="oh-wrap">
      {uses.map(({ image }) => image).join(', ')}
    </span>
  );
  const serverIsDown = findings.some(({ code }) => code === 'package-server-down');
  const rows = [
    ...olm.map((part) => ({
      key: part.name,
      cells: [
        t('Part of OLM'),
        operatorKey(part),
        <StateLabel
          key="state"
          state={part.running && !(part.name === 'packageserver' && serverIsDown) ? 'ready' : 'failed'}
        />,
        images(part.images),
      ],
    })),
    ...catalogs.map(({ source, images: uses }) => ({
      key: keyOf(source),
      cells: [
        t('Catalog'),
        keyOf(source),
        <StateLabel key="state" state={CATALOG_STATES[catalogHealth(source)]} />,
        images(uses),
      ],
    })),
    ...snapshot
      .list(ClusterCatalogs)
      .map(sourceOf)
      .map(({ key, state, location }) => ({
        key,
        cells: [t('Catalog'), key, <StateLabel key="state" state={state} />, location],
      })),
  ];
  return (
    <div className="oh-stack">
      {olm.length === 0 && (
        <p>{t("OLM's own Deployments are not in sight, so whether it runs is not known.")}</p>
      )}
      <SimpleTable
        label={t("OLM's health")}
        columns={[t('What'), t('Name'), t('Status'), t('Images')]}
        rows={rows}
      />
    </div>
  );
}
