import type { Condition } from '../../../kube/objects.ts';
import { textAt } from '../../../text/json.ts';
import { t } from '../../../text/translate.ts';
import { SimpleTable } from './SimpleTable.tsx';

export function ConditionTable({ conditions }: { conditions: Condition[] }) {
  const rows = conditions.map((condition, index) => ({
    key: String(index),
    cells: (['type', 'status', 'reason', 'message', 'lastTransitionTime'] as const).map((field) => (
      <span key={field} className={field === 'message' ? 'oh-wrap' : undefined}>
        {textAt(condition, field)}
      </span>
    )),
  }));
  return (
    rows.length > 0 && (
      <SimpleTable
        label={t('Conditions')}
        columns={[t('Condition'), t('Status'), t('Reason'), t('Message'), t('Since')]}
        rows={rows}
      />
    )
  );
}
