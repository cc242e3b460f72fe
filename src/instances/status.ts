import type { Condition, KubeObject } from '../kube/objects.ts';
import { listAt, textAt } from '../text/json.ts';
import { t } from '../text/translate.ts';

export const conditionsOf = (object: KubeObject): Condition[] =>
  listAt(object, 'status', 'conditions').filter(
    (condition): condition is Condition => textAt(condition, 'type') !== undefined,
  );

/** In the operator's own words. What they mean is not ours to guess. */
export function statusWords(object: KubeObject): string {
  if (object.metadata.deletionTimestamp) return t('Being deleted');
  const stated = ['phase', 'status', 'state'].map((name) => textAt(object, 'status', name)).find(Boolean);
  const conditions = conditionsOf(object);
  const ready = conditions.find(({ type }) => type === 'Ready');
  if (ready && ready.status !== 'True') return [stated, `Ready=${ready.status}`].filter(Boolean).join(', ');
  return (
    stated ??
    conditions
      .filter(({ status }) => status === 'True')
      .map(({ type }) => type)
      .join(', ')
  );
}
