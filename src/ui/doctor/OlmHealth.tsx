import type { Diagnosis } from '../../doctor/diagnose';
import { operatorKey } from '../../doctor/finding';
import { keyOf } from '../../kube/objects';
import type { Snapshot } from '../../kube/snapshot';
import { CATALOG_STATES, catalogHealth } from '../../olm/catalogHealth';
import type { ImageUse } from '../../olm/images';
import { sourceOf } from '../../olm/sourceFacts';
import { ClusterCatalogs } from '../../olm/v1/types';
import { t } from '../../text/translate';
import { SimpleTable } from '../components/SimpleTable';
import { StateLabel } from '../components/StateLabel';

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
