import { Link } from 'react-router';
import { subscribedPackage } from '../../olm/operators';
import { catalogKey } from '../../olm/packages';
import { t } from '../../text/translate';
import { Facts } from '../components/Facts';
import { usePaths } from '../paths';
import { supportFacts } from '../support/SupportView';
import { useSupport } from '../support/useSupport';
import type { OperatorProps } from './StatusSummary';

export function OperatorFacts({ operator, snapshot }: OperatorProps) {
  const { subscription, csv, packageName } = operator;
  const [support] = useSupport([operator], snapshot.now).values();
  const paths = usePaths();
  const id = subscription && subscribedPackage(subscription);
  const approval = subscription?.spec.installPlanApproval === 'Manual' ? t('Manual') : t('Automatic');
  return (
    <Facts
      facts={[
        [t('Version'), csv?.spec.version],
        [t('Package'), id ? <Link to={paths.package(id)}>{id.name}</Link> : packageName],
        [t('Provider'), csv?.spec.provider?.name],
        [t('Source'), id && catalogKey(id)],
        [t('Channel'), subscription?.spec.channel],
        [t('Approval'), subscription && approval],
        ...supportFacts(support),
      ]}
    />
  );
}
