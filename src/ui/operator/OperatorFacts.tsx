import { Link } from 'react-router';
import { subscribedPackage, type Operator } from '../../olm/operators';
import { catalogKey } from '../../olm/packages';
import { t } from '../../text/translate';
import { Facts } from '../components/Facts';
import { usePaths } from '../paths';

export function OperatorFacts({ operator: { subscription, csv, packageName } }: { operator: Operator }) {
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
      ]}
    />
  );
}
