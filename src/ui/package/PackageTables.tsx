import { Label, LabelGroup } from '@patternfly/react-core';
import type { BundleFacts } from '../../model/bundle.ts';
import type { Package } from '../../model/package.ts';
import { apiGroup, apisOf } from '../../olm/classic/csv.ts';
import { t } from '../../text/translate.ts';
import { SimpleTable } from '../components/tables/SimpleTable.tsx';

export function ChannelTable({ offer }: { offer: Package }) {
  const rows = offer.channels.map((channel) => {
    const { name } = channel;
    const [head, ...older] = channel.entries;
    return {
      key: name,
      cells: [
        <>
          {name === offer.defaultChannel ? t('{{name}} (default)', { name }) : name}
          {channel.deprecation && <div className="oh-subtle">{channel.deprecation.message}</div>}
        </>,
        head.version ?? head.name,
        <LabelGroup key="older" numLabels={8} aria-label={t('Older versions in {{name}}', { name })}>
          {older.map((entry) => (
            <Label key={entry.name} isCompact color={entry.deprecation ? 'orange' : 'grey'}>
              {entry.deprecation
                ? t('{{version}} (deprecated)', { version: entry.version })
                : (entry.version ?? entry.name)}
            </Label>
          ))}
        </LabelGroup>,
      ],
    };
  });
  return (
    <SimpleTable
      label={t('Channels')}
      columns={[t('Channel'), t('Latest version'), t('Older versions')]}
      rows={rows}
    />
  );
}

export function ApiTable({ bundle }: { bundle: BundleFacts }) {
  const rows = (['owned', 'required'] as const).flatMap((relation) =>
    apisOf(bundle, relation).map((api, index) => ({
      key: `${relation}-${index}`,
      cells: [
        api.kind,
        `${apiGroup(api)}/${api.version}`,
        relation === 'owned' ? t('Provides') : t('Requires'),
        api.description,
      ],
    })),
  );
  if (rows.length === 0) return <p>{t('This operator declares no API.')}</p>;
  return (
    <SimpleTable
      label={t('APIs')}
      columns={[t('Kind'), t('API version'), t('Role'), t('Description')]}
      rows={rows}
    />
  );
}

export function ImageTable({ images }: { images: string[] }) {
  if (images.length === 0) return <p>{t('This operator names no image.')}</p>;
  const rows = images.map((image) => ({
    key: image,
    cells: [
      <code key="image" className="oh-wrap">
        {image}
      </code>,
    ],
  }));
  return <SimpleTable label={t('Images')} columns={[t('Image')]} rows={rows} />;
}
