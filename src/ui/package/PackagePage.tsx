import { Alert, PageSection } from '@patternfly/react-core';
import { channelOf, deprecationIn, titleOf, type Package } from '../../model/package.ts';
import { apisOf } from '../../olm/classic/csv.ts';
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
  return <WithPackage>{(offer, seenFrom) => <Details offer={offer} seenFrom={seenFrom} />}</WithPackage>;
}

function Details({ offer, seenFrom }: { offer: Package; seenFrom?: string }) {
  const paths = usePaths();
  const [params, setParams] = useUrlParams();
  const channel = channelOf(offer, params.get('channel'));
  const bundle = channel?.bundle ?? {};
  const title = titleOf(offer.name, bundle);
  const deprecation = deprecationIn(offer, channel);
  const obstacles = channel?.entries[0].obstacles ?? [];
  const images = [...new Set(bundle.relatedImages)].filter(Boolean).sort();
  const tabs = [
    {
      key: 'overview',
      title: t('Overview'),
      content: <Description markdown={bundle.description || bundle.annotations?.description} />,
    },
    { key: 'channels', title: t('Channels and versions'), content: <ChannelTable offer={offer} /> },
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
        icon={<PackageIcon id={offer} seenFrom={seenFrom} version={channelOf(offer)?.bundle.version} />}
        breadcrumb={<Trail links={[[t('Catalog'), paths.catalog]]} current={title} />}
        actions={<LinkButton to={paths.install(offer) + chosen}>{t('Install')}</LinkButton>}
      />
      <PageSection hasBodyWrapper={false} className="oh-split">
        <div className="oh-stack">
          {deprecation && (
            <Alert variant="warning" isInline component="h2" title={t('Deprecated')}>
              {deprecation}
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
          {offer.catalog.endsWith('community-operators') && (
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
          <PackageFacts offer={offer} channel={channel} onChannel={(name) => setParams({ channel: name })} />
        )}
      </PageSection>
    </>
  );
}
