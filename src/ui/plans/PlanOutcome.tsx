import { Link } from 'react-router';
import { namespaceOf } from '../../kube/objects.ts';
import { operatorsOfObject } from '../../olm/classic/operators.ts';
import type { InstallPlan } from '../../olm/types.ts';
import { t } from '../../text/translate.ts';
import { StateLabel } from '../components/StateLabel.tsx';
import { SimpleTable } from '../components/tables/SimpleTable.tsx';
import { findDiagnosed, useDiagnosis } from '../doctor/useDiagnosis.ts';
import { usePaths } from '../paths.ts';

/** A plan is Complete once its objects are written, whatever becomes of them. */
export default function PlanOutcome({ plan }: { plan: InstallPlan }) {
  const paths = usePaths();
  const live = useDiagnosis({ namespace: namespaceOf(plan), beyondOperators: false });
  if (!live) return null;
  const rows = operatorsOfObject(live.snapshot, plan)
    .flatMap(({ namespace, name }) => findDiagnosed(live, namespace, name) ?? [])
    .map((operator) => ({
      key: operator.name,
      cells: [
        <Link key="name" to={paths.operator(operator)}>
          {operator.title}
        </Link>,
        <StateLabel key="state" state={operator.health.state} />,
        <span key="message" className="oh-wrap">
          {operator.health.message}
        </span>,
      ],
    }));
  const columns = [t('Operator'), t('Status now'), t('Details')];
  return rows.length > 0 && <SimpleTable label={t('Its operators now')} columns={columns} rows={rows} />;
}
