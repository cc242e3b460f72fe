import { useMemo } from 'react';
import type { Diagnosed } from '../../doctor/diagnose.ts';
import type { Scope } from '../../doctor/examination.ts';
import { diagnosisView, findInstallation, type Examined } from '../../observer/diagnosis.ts';
import type { MoreQueries } from '../../observer/operators.ts';
import { serving } from '../../observer/serving.ts';
import { isClassic, type CheckedOperator } from '../../olm/classic/installation.ts';
import { useStable, useView } from '../cluster/useSnapshot.ts';

/** `more` must be stable. */
export function useDiagnosis(scope: Scope, more?: MoreQueries): Examined | undefined {
  const stable = useStable(scope);
  return useView(useMemo(() => diagnosisView(stable, more), [stable, more]));
}

/** Of the installations that run in this namespace or watch it, or of all. */
export function useServing(namespace: string | undefined, more?: MoreQueries): Examined | undefined {
  return useView(
    useMemo(() => serving(namespace, diagnosisView({ beyondOperators: false }, more)), [namespace, more]),
  );
}

export type DiagnosedOperator = Diagnosed & CheckedOperator;

/** For the screens of classic OLM's own objects. */
export function findDiagnosed(
  examined: Examined,
  namespace: string,
  name: string,
): DiagnosedOperator | undefined {
  const found = findInstallation(examined, { namespace, name });
  return found && isClassic(found) ? found : undefined;
}
