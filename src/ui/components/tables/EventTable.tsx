import { Label } from '@patternfly/react-core';
import { hasObjects } from '../../../kube/collection.ts';
import { Events } from '../../../kube/kinds.ts';
import { nameOf, type KubeEvent } from '../../../kube/objects.ts';
import { t } from '../../../text/translate.ts';
import { useSnapshot } from '../../cluster/useSnapshot.ts';
import { Loading, Unreadable } from '../PageStates.tsx';
import { SimpleTable } from './SimpleTable.tsx';

const SHOWN = 200;

interface Props {
  namespace: string;
  isAbout: (object: NonNullable<KubeEvent['involvedObject']>) => boolean;
}

export function EventTable({ namespace, isAbout }: Props) {
  const { snapshot, loading, main } = useSnapshot([{ kind: Events, namespace }]);
  if (loading) return <Loading />;
  if (!hasObjects(main)) return <Unreadable collection={main} />;
  const timeOf = ({ lastTimestamp, metadata }: KubeEvent) =>
    lastTimestamp ?? metadata.creationTimestamp ?? '';
  const rows = snapshot
    .list(Events)
    .filter(({ involvedObject = {} }) => isAbout(involvedObject))
    .sort((a, b) => timeOf(b).localeCompare(timeOf(a)))
    .slice(0, SHOWN)
    .map((event) => ({
      key: nameOf(event),
      cells: [
        timeOf(event),
        <Label
          key="reason"
          isCompact
          variant="outline"
          status={event.type === 'Warning' ? 'warning' : undefined}
        >
          {event.reason}
        </Label>,
        `${event.involvedObject?.kind ?? ''} ${event.involvedObject?.name ?? ''}`,
        <span key="message" className="oh-wrap">
          {event.message}
        </span>,
      ],
    }));
  if (rows.length === 0) return <p>{t('There are no recent events.')}</p>;
  return (
    <SimpleTable
      label={t('Events')}
      columns={[t('Time'), t('Reason'), t('Object'), t('Message')]}
      rows={rows}
    />
  );
}
