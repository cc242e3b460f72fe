import type { Diagnosis } from '../../doctor/diagnose.ts';
import { operatorKey } from '../../doctor/finding.ts';
import { sourceKey } from '../../model/source.ts';
import type { ImageUse } from '../../olm/bundle/images.ts';
import { sourceOf } from '../../olm/sourceAdapters.ts';
import { t } from '../../text/translate.ts';
import { StateLabel } from '../components/StateLabel.tsx';
import { SimpleTable } from '../components/tables/SimpleTable.tsx';

export function OlmHealth({ diagnosis: { olm, catalogs, findings } }: { diagnosis: Diagnosis }) {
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
    ...catalogs.map(({ source, images: uses }) => {
      const { state, ...id } = sourceOf(source);
      const key = sourceKey(id);
      return { key, cells: [t('Catalog'), key, <StateLabel key="state" state={state} />, images(uses)] };
    }),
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
