import { Link } from 'react-router';
import { installationKey } from '../../model/installation.ts';
import type { Channel, Package } from '../../model/package.ts';
import { stateName } from '../../model/state.ts';
import { looseList } from '../../olm/bundle/annotations.ts';
import { featureLabel, featuresOf, subscriptionsNeeded } from '../../olm/bundle/features.ts';
import { modeLabel, supportedModes } from '../../olm/bundle/installModes.ts';
import { t } from '../../text/translate.ts';
import { useInstalls } from '../catalog/useInstalls.ts';
import { Facts } from '../components/Facts.tsx';
import { usePaths } from '../paths.ts';
import { ChannelSelect } from './ChannelSelect.tsx';
import { linkList } from './ExternalLink.tsx';
import { SourceSelect } from './SourceSelect.tsx';

interface Props {
  offer: Package;
  channel: Channel;
  onChannel: (name: string) => void;
}

export function PackageFacts({ offer, channel, onChannel }: Props) {
  const paths = usePaths();
  const bundle = channel.bundle;
  const { annotations = {} } = bundle;
  const installs = useInstalls(undefined)
    .filter(({ packageName }) => packageName === offer.name)
    .map((found) => (
      <div key={installationKey(found.id)}>
        <Link to={found.outOfSight ? paths.apisOf(found.id) : paths.operator(found.id)}>
          {found.namespace}
        </Link>{' '}
        <span className="oh-subtle">
          {[found.version, stateName(found.state)].filter(Boolean).join(' · ')}
        </span>
      </div>
    ));
  const links = linkList([
    ...(bundle.links ?? []),
    { name: t('Source code'), url: annotations.repository },
    { name: t('Get support'), url: annotations['marketplace.openshift.io/support-workflow'] },
  ]);
  return (
    <Facts
      facts={[
        [
          t('Channel'),
          <ChannelSelect key="channel" offer={offer} value={channel.name} onChange={onChannel} />,
        ],
        [t('Installed in'), installs],
        [t('Package'), offer.name],
        [t('Source'), <SourceSelect key="source" offer={offer} />],
        [t('Runs on'), offer.platforms.map((platform) => platform.replace(/^\w+\./, '')).join(', ')],
        [t('Install modes'), supportedModes(bundle).map(modeLabel).join(', ')],
        [t('Capability level'), annotations.capabilities],
        [t('Categories'), looseList(annotations.categories).join(', ')],
        [t('Features'), featuresOf(annotations).map(featureLabel).join(', ')],
        [t('Oldest Kubernetes'), bundle.minKubeVersion],
        [t('Subscription needed'), subscriptionsNeeded(annotations).join(', ')],
        // Dates come in dozens of spellings, some ambiguous, so none is interpreted.
        [t('Created'), annotations.createdAt],
        [t('Image'), annotations.containerImage],
        [t('Support'), annotations.support],
        [t('Links'), links],
        [t('Maintainers'), bundle.maintainers?.map(({ name, email }) => name || email).join(', ')],
      ]}
    />
  );
}
