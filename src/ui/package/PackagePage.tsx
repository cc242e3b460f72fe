import { Alert, PageSection } from '@patternfly/react-core';
import { apisOf } from '../../olm/csv.ts';
import { channelOf, idOf, titleOf, versionsOf } from '../../olm/packages.ts';
import type { PackageManifest } from '../../olm/types.ts';
import { describeObstacle } from '../../olm/v1/obstacles.ts';
import { sentences, t } from '../../text/translate.ts';
import { LinkButton } from '../components/LinkButton.tsx';
import { PackageIcon } from '../components/PackageIcon.tsx';
import { PageHeader } from '../components/PageHeader.tsx';
import { Trail } from '../components/Trail.tsx';
import { UrlTabs } from '../components/UrlTabs.tsx';
import { useUrlParams } from '../components/useUrlParams.ts';
import { usePaths } from '../paths.ts';
import { Description } from './Description.tsx';
import { PackageFacts } from './PackageFacts.tsx';
import { ApiTable, ChannelTable, ImageTable } from './PackageTables.tsx';
import { WithPackage } from './WithPackage.tsx';

export default function PackagePage() {
  return <WithPackage>{(manifest) => <Package manifest={manifest} />}</WithPackage>;
}

function Package({ manifest }: { manifest: PackageManifest }) {
  const paths = usePaths();
  const [params, setParams] = useUrlParams();
  const id = idOf(manifest);
  const channel = channelOf(manifest, params.get('channel'));
  const bundle = channel?.currentCSVDesc ?? {};
  const title = titleOf(id.name, bundle);
  const deprecation = manifest.status.deprecation ?? channel?.deprecation;
  const obstacles = (channel && versionsOf(channel)[0].v1?.obstacles) ?? [];
  const images = [...new Set(bundle.relatedImages)].filter(Boolean).sort();
  const tabs = [
    {
      key: 'overview',
      title: t('Overview'),
      content: <Description markdown={bundle.description || bundle.annotations?.description} />,
    },
    { key: 'channels', title: t('Channels and versions'), content: <ChannelTable manifest={manifest} /> },
    {
      key: 'apis',
      title: t('APIs ({{total}})', { total: apisOf(bundle, 'owned').length }),
      content: <ApiTable bundle={bundle} />,
    },
    {
      key: 'images',
      title: t('Images ({{total}})', { total: images.length }),
      content: <ImageTable images={images} />,
    },
  ];
  const chosen =
    params.has('channel') && channel ? `?${new URLSearchParams({ channel: channel.name }).toString()}` : '';
  return (
    <>
      <PageHeader
        title={title}
        subtitle={[bundle.version, bundle.provider?.name].filter(Boolean).join(' · ')}
        icon={
          <PackageIcon
            id={id}
            seenFrom={manifest.metadata.namespace}
            version={channelOf(manifest)?.currentCSVDesc.version}
          />
        }
        breadcrumb={<Trail links={[[t('Catalog'), paths.catalog]]} current={title} />}
        actions={<LinkButton to={paths.install(id) + chosen}>{t('Install')}</LinkButton>}
      />
      <PageSection hasBodyWrapper={false} className="oh-split">
        <div className="oh-stack">
          {deprecation && (
            <Alert variant="warning" isInline component="h2" title={t('Deprecated')}>
              {deprecation.message}
            </Alert>
          )}
          {obstacles.length > 0 && (
            <Alert
              variant="warning"
              isInline
              component="h2"
              title={t('OLM v1 cannot install the latest version as it is')}
            >
              {sentences(...obstacles.map(describeObstacle))}
            </Alert>
          )}
          {id.catalog.endsWith('community-operators') && (
            <Alert
              variant="info"
              isInline
              isPlain
              component="h2"
              title={t('This is a community operator: nobody has vetted it, and it comes with no support.')}
            />
          )}
          <div>
            <UrlTabs tabs={tabs} />
          </div>
        </div>
        {channel && (
          <PackageFacts
            manifest={manifest}
            channel={channel}
            onChannel={(name) => setParams({ channel: name })}
          />
        )}
      </PageSection>
    </>
  );
}
