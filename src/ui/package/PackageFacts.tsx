import { Link } from 'react-router';
import { keyOf, nameOf, namespaceOf } from '../../kube/objects';
import { looseList } from '../../olm/annotations';
import { featureLabel, featuresOf } from '../../olm/features';
import { modeLabel, supportedModes } from '../../olm/installModes';
import { Subscriptions } from '../../olm/kinds';
import { subscriptionsQuery } from '../../olm/operators';
import { catalogKey, idOf } from '../../olm/packages';
import type { Channel, PackageManifest } from '../../olm/types';
import { t } from '../../text/translate';
import { useSnapshot } from '../cluster/useSnapshot';
import { Facts } from '../components/Facts';
import { usePaths } from '../paths';
import { ChannelSelect } from './ChannelSelect';
import { linkList } from './ExternalLink';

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
  const { snapshot } = useSnapshot([subscriptionsQuery()]);
  const installs = snapshot
    .list(Subscriptions)
    .filter(({ spec }) => spec.name === id.name)
    .map((found) => (
      <div key={keyOf(found)}>
        <Link to={paths.operator({ namespace: namespaceOf(found), name: nameOf(found) })}>
          {namespaceOf(found)}
        </Link>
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
        [t('Source'), `${manifest.status.catalogSourceDisplayName ?? ''} (${catalogKey(id)})`],
        [t('Install modes'), supportedModes(bundle).map(modeLabel).join(', ')],
        [t('Capability level'), annotations.capabilities],
        [t('Categories'), looseList(annotations.categories).join(', ')],
        [t('Features'), featuresOf(annotations).map(featureLabel).join(', ')],
        [t('Oldest Kubernetes'), bundle.minKubeVersion],
        [
          t('Subscription needed'),
          looseList(annotations['operators.openshift.io/valid-subscription']).join(', '),
        ],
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
