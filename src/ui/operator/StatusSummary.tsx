import { Alert, Button } from '@patternfly/react-core';
import { useMutation } from '@tanstack/react-query';
import { approve } from '../../actions/approve';
import { namespaceOf } from '../../kube/objects';
import type { Snapshot } from '../../kube/snapshot';
import { InstallPlans } from '../../olm/kinds';
import type { Operator } from '../../olm/operators';
import { approvalObjection, isDependency, isWaiting } from '../../olm/plans';
import type { OperatorStatus } from '../../olm/status/operatorStatus';
import type { InstallPlan } from '../../olm/types';
import { listOf, t } from '../../text/translate';
import { useAccess } from '../cluster/useAccess';
import { LOOKS } from '../components/StateLabel';
import { useHost } from '../host';

export interface OperatorProps {
  operator: Operator;
  status: OperatorStatus;
  snapshot: Snapshot;
}

export function StatusSummary({ operator: { plan }, status, snapshot }: OperatorProps) {
  const looks = LOOKS[status.state];
  return (
    <Alert
      role="status"
      isInline
      component="h2"
      variant={looks.status ?? 'custom'}
      variantLabel=""
      customIcon={looks.icon}
      title={looks.text()}
    >
      <div className="oh-stack">
        <p className="oh-wrap">{status.message}</p>
        {plan && isWaiting(plan) && !approvalObjection(snapshot, plan) && (
          <Approval key={plan.metadata.uid} plan={plan} />
        )}
      </div>
    </Alert>
  );
}

function Approval({ plan }: { plan: InstallPlan }) {
  const { client } = useHost();
  const namespace = namespaceOf(plan);
  const allowed = useAccess({ verb: 'patch', kind: InstallPlans, namespace });
  const approval = useMutation({ mutationFn: () => approve(client, plan) });
  const csvs = plan.spec.clusterServiceVersionNames.map((csv) =>
    isDependency(plan, csv) ? t('{{csv}} (a dependency)', { csv }) : csv,
  );
  return (
    <>
      {csvs.length > 1 && (
        <p>
          {t('OLM has put these into one plan, so approving installs them all: {{csvs}}.', {
            csvs: listOf(csvs),
          })}
        </p>
      )}
      {allowed === false && (
        <p>
          {t('Approving needs the permission to patch installplans in {{namespace}}, which you lack.', {
            namespace,
          })}
        </p>
      )}
      {approval.error && <p role="alert">{approval.error.message}</p>}
      <div>
        <Button isDisabled={!allowed || approval.isPending} onClick={() => approval.mutate()}>
          {t('Approve')}
        </Button>
      </div>
    </>
  );
}
