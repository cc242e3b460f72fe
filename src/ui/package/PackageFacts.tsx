import { Link } from 'react-router';
import { installationKey } from '../../model/installation.ts';
import { stateName } from '../../model/state.ts';
import { looseList } from '../../olm/annotations.ts';
import { featureLabel, featuresOf, subscriptionsNeeded } from '../../olm/features.ts';
import { modeLabel, supportedModes } from '../../olm/installModes.ts';
import { idOf } from '../../olm/packages.ts';
import { platformsOf } from '../../olm/platforms.ts';
import type { Channel, PackageManifest } from '../../olm/types.ts';
import { t } from '../../text/translate.ts';
import { useInstalls } from '../catalog/useInstalls.ts';
import { Facts } from '../components/Facts.tsx';
import { usePaths } from '../paths.ts';
import { ChannelSelect } from './ChannelSelect.tsx';
import { linkList } from './ExternalLink.tsx';
import { SourceSelect } from './SourceSelect.tsx';

interface Props {
  manifest: PackageManifest;
  channel: Channel;
  onChannel: (name: string) => void;
}

export function PackageFacts({ manifest, channel, onChannel }: Props) {
  const paths = usePaths();
  const id = idOf(manifest);
  const bundle = channel.currentCSVDesc;
  const { annotations = {} } = bundle;
  const installs = useInstalls(undefined)
    .filter(({ packageName }) => packageName === id.name)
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
          <ChannelSelect key="channel" manifest={manifest} value={channel.name} onChange={onChannel} />,
        ],
        [t('Installed in'), installs],
        [t('Package'), id.name],
        [t('Source'), <SourceSelect key="source" manifest={manifest} />],
        [
          t('Runs on'),
          platformsOf(manifest.metadata.labels)
            .map((platform) => platform.replace(/^\w+\./, ''))
            .join(', '),
        ],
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
