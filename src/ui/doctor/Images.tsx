import { Button, Label } from '@patternfly/react-core';
import { useState } from 'react';
import { ownerName, type ImageOwner } from '../../doctor/imageReport.ts';
import { mirrorList } from '../../olm/bundle/images.ts';
import { t } from '../../text/translate.ts';
import { download } from '../actions/download.ts';
import { Notice } from '../components/PageStates.tsx';
import { ShowMore } from '../components/tables/ShowMore.tsx';
import { SimpleTable } from '../components/tables/SimpleTable.tsx';

const PAGE = 300;

/** Each image's registry, tag and running digest, and the list that a mirror must hold. */
export function Images({ owners }: { owners: ImageOwner[] }) {
  const [shown, setShown] = useState(PAGE);
  const all = owners.flatMap((owner) => owner.images.map((use) => ({ owner: ownerName(owner), ...use })));
  const several = owners.length > 1;
  const rows = all
    .slice(0, shown)
    .map(({ owner, image, registry, repository, tag, digest, running, stray }) => ({
      key: `${owner} ${image}`,
      cells: [
        ...(several ? [owner] : []),
        <span key="registry" className="oh-buttons oh-wrap">
          {registry}
          {stray && (
            <Label isCompact status="warning" variant="outline">
              {t('Another registry')}
            </Label>
          )}
        </span>,
        <span key="repository" className="oh-wrap">
          {repository}
        </span>,
        tag,
        <span key="digest" className="oh-wrap" title={digest}>
          {digest?.slice(0, 19)} {!running && <span className="oh-subtle">{t('(not running here)')}</span>}
        </span>,
      ],
    }));
  if (all.length === 0) return <Notice title={t('No image is known yet')} />;
  return (
    <div className="oh-stack">
      <div className="oh-buttons">
        <Button variant="secondary" onClick={() => download('images.txt', `${mirrorList(all).join('\n')}\n`)}>
          {t('Download the list for a mirror')}
        </Button>
        <span className="oh-subtle">
          {t('A mirror must also hold the image of each bundle, which OLM does not keep on record.')}
        </span>
      </div>
      <SimpleTable
        label={t('Images')}
        columns={[...(several ? [t('Used by')] : []), t('Registry'), t('Repository'), t('Tag'), t('Digest')]}
        rows={rows}
      />
      <ShowMore hidden={all.length - shown} onClick={() => setShown(shown + PAGE)} />
    </div>
  );
}
