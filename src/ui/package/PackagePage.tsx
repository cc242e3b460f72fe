import { Alert, PageSection } from '@patternfly/react-core';
import { apisOf } from '../../olm/csv';
import { channelOf, idOf, titleOf, versionsOf } from '../../olm/packages';
import type { PackageManifest } from '../../olm/types';
import { describeObstacle } from '../../olm/v1/obstacles';
import { sentences, t } from '../../text/translate';
import { LinkButton } from '../components/LinkButton';
import { PackageIcon } from '../components/PackageIcon';
import { PageHeader } from '../components/PageHeader';
import { Trail } from '../components/Trail';
import { UrlTabs } from '../components/UrlTabs';
import { useUrlParams } from '../components/useUrlParams';
import { usePaths } from '../paths';
import { Description } from './Description';
import { PackageFacts } from './PackageFacts';
import { ApiTable, ChannelTable, ImageTable } from './PackageTables';
import { WithPackage } from './WithPackage';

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
