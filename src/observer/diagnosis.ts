import { diagnose, type Diagnosed, type Diagnosis } from '../doctor/diagnose.ts';
import type { Answer, Need, Scope } from '../doctor/examination.ts';
import { Memory } from '../doctor/memory.ts';
import { doctorQueries } from '../doctor/queries.ts';
import { installationKey, type InstallationId } from '../model/installation.ts';
import { findOperator } from '../olm/classic/operators.ts';
import { questionOf } from './needs.ts';
import { lookAtOperators, type MoreQueries } from './operators.ts';
import type { Live, View } from './view.ts';

export interface Examined extends Live, Diagnosis {
  /** What the checks were told, by the key of each need. */
  answers: Map<string, Answer>;
  /** Logs, bundles or catalogs are still being read, so more may be found. */
  checking: boolean;
}

/** The doctor. It says what it knows at once, and more as the needs of its checks are answered. */
export function diagnosisView(scope: Scope, more?: MoreQueries): View<Examined> {
  const memory = new Memory();
  return (reader) => {
    const live = lookAtOperators(reader, scope.namespace, doctorQueries(scope.namespace), more);
    if (!live) return undefined;
    const answers = new Map<string, Answer>();
    const answerTo = (need: Need) => {
      const answer = reader.saved?.answers?.(need) ?? reader.answer(questionOf(need));
      if (answer) answers.set(need.key, answer);
      return answer;
    };
    const diagnosis = diagnose(live.snapshot, scope, answerTo, memory);
    return { ...live, ...diagnosis, answers, checking: diagnosis.needs.some(({ key }) => !answers.has(key)) };
  };
}

/** A classic one is also found by the name of its package or of one of its CSVs. */
export function findInstallation(
  { snapshot, installations }: Examined,
  id: InstallationId,
): Diagnosed | undefined {
  const exact = id.olm === 'v1' ? id : findOperator(snapshot, id.namespace, id.name);
  return exact && installations.find((found) => installationKey(found) === installationKey(exact));
}
