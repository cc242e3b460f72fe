import { t } from '../text/translate.ts';
import { note, type Concern } from './concern.ts';
import type { OperatorReview, Review } from './review.ts';

/** Notes that a person should read before a plan is approved. Unlike stops, they need no accepting by name. */
export const isSurprise = ({ code }: Concern): boolean =>
  code === 'unnamed-operator' || code === 'sweeping-rights';

/** What only the plan could tell. `expected` are the neighbours' CSVs that someone else is installing right now. */
export const surprisesIn = ({ operators }: Review, expected: string[] = []): Concern[] =>
  operators.flatMap((operator) => [
    ...(expected.includes(operator.csvName) ? [] : unnamed(operator)),
    ...sweepingRights(operator),
  ]);

function unnamed({ csvName, reason }: OperatorReview): Concern[] {
  if (reason === 'asked') return [];
  const message =
    reason === 'dependency'
      ? t('The plan also installs {{csvName}}, as a dependency.', { csvName })
      : t('The plan also installs {{csvName}}, for another Subscription in this namespace.', { csvName });
  return [note('unnamed-operator', message)];
}

function sweepingRights({ csvName, gains }: OperatorReview): Concern[] {
  if (!gains) return [];
  const message =
    gains === 'cluster-admin'
      ? t('{{csvName}} would in effect be a cluster admin.', { csvName })
      : t('{{csvName}} could read every Secret in the cluster.', { csvName });
  return [note('sweeping-rights', message)];
}
