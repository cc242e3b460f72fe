import { Link } from 'react-router';
import { catalogKey } from '../../model/package.ts';
import { subscribedPackage } from '../../olm/classic/operators.ts';
import { t } from '../../text/translate.ts';
import { Facts } from '../components/Facts.tsx';
import { usePaths } from '../paths.ts';
import { supportFacts } from '../support/SupportView.tsx';
import { useSupport } from '../support/useSupport.ts';
import type { OperatorProps } from './StatusSummary.tsx';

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
