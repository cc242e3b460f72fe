import { useQuery } from '@tanstack/react-query';
import { useMemo } from 'react';
import { headerOf, ServiceAccounts } from '../../kube/kinds.ts';
import { namespaceOf } from '../../kube/objects.ts';
import { messageOf } from '../../kube/transport.ts';
import type { Csv } from '../../olm/types.ts';
import { loadRbac } from '../../review/rights/load.ts';
import { reportOnCsv } from '../../review/rights/report.ts';
import { t } from '../../text/translate.ts';
import { ObjectLink } from '../components/ObjectLink.tsx';
import { Loading, Notice } from '../components/PageStates.tsx';
import { SimpleTable } from '../components/tables/SimpleTable.tsx';
import { useHost } from '../host.ts';
import { VerdictAlert } from '../plans/VerdictAlert.tsx';

export function Permissions({ csv }: { csv: Csv }) {
  const { client } = useHost();
  const namespace = namespaceOf(csv);
  // Read each time the tab opens: watching all of a cluster's RBAC would cost more than it gives.
  const { data: rbac, error } = useQuery({
    queryKey: ['RBAC', namespace, csv.metadata.uid],
    queryFn: () => loadRbac(client, namespace),
    staleTime: 0,
    gcTime: 0,
  });
  const report = useMemo(() => rbac && reportOnCsv(csv, rbac), [csv, rbac]);
  if (error)
    return (
      <Notice title={t('Its rights cannot be read')} status="danger">
        {messageOf(error)}
      </Notice>
    );
  if (!report) return <Loading />;
  const rows = report.serviceAccounts.flatMap(({ name, rights }) =>
    rights.map(({ text, escalation }) => ({
      key: name + text,
      cells: [
        <ObjectLink key="account" object={headerOf(ServiceAccounts, name, namespace)} />,
        <span key="text" className="oh-wrap">
          {text}
        </span>,
        escalation,
      ],
    })),
  );
  return (
    <div className="oh-stack">
      <VerdictAlert verdict={report} />
      {rows.length > 0 && (
        <SimpleTable
          label={t('Permissions')}
          columns={[t('ServiceAccount'), t('May'), t('So it')]}
          rows={rows}
        />
      )}
    </div>
  );
}
