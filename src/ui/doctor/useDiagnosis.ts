import { useEffect, useMemo, useState } from 'react';
import { Answers } from '../../actions/examine.ts';
import { diagnose, type Diagnosis } from '../../doctor/diagnose.ts';
import type { Scope } from '../../doctor/examination.ts';
import { operatorKey } from '../../doctor/finding.ts';
import { Memory } from '../../doctor/memory.ts';
import { doctorQueries } from '../../doctor/queries.ts';
import {
  diagnosedExtensions,
  diagnosedOperators,
  type Diagnosed,
  type DiagnosedExtension,
} from '../../doctor/verdict.ts';
import { liveLookup } from '../../kube/lookup.ts';
import type { Query } from '../../kube/query.ts';
import type { Snapshot } from '../../kube/snapshot.ts';
import { findOperator } from '../../olm/operators.ts';
import { statusOf } from '../../olm/status/operatorStatus.ts';
import { groupBy } from '../../text/groupBy.ts';
import { useOperatorSnapshot } from '../cluster/useOperators.ts';
import type { Live } from '../cluster/useSnapshot.ts';
import { useHost } from '../host.ts';

export interface LiveDiagnosis extends Live {
  diagnosis: Diagnosis;
  operators: Diagnosed[];
  extensions: DiagnosedExtension[];
  /** Logs, bundles or catalogs are still being read, so more may be found. */
  checking: boolean;
}

/** The doctor, over live watches. What its checks ask for besides is read in the background, and again as it ages. */
export function useDiagnosis(
  { namespace, beyondOperators }: Scope,
  more?: (base: Snapshot) => Query[],
): LiveDiagnosis | undefined {
  const { client } = useHost();
  const live = useOperatorSnapshot(namespace, doctorQueries(namespace), more);
  const [answers] = useState(() => new Answers(() => liveLookup(client)));
  const [memory] = useState(() => new Memory());
  const [told, setTold] = useState({ get: answers.get });
  const snapshot = live?.snapshot;

  const result = useMemo(() => {
    if (!snapshot) return undefined;
    const diagnosis = diagnose(snapshot, { namespace, beyondOperators }, told.get, memory);
    return {
      diagnosis,
      operators: diagnosedOperators(diagnosis),
      extensions: diagnosedExtensions(diagnosis),
      checking: diagnosis.needs.some(({ key }) => !told.get(key)),
    };
  }, [snapshot, namespace, beyondOperators, told, memory]);

  useEffect(() => {
    // A tab that nobody looks at asks for nothing; the clock brings it back here.
    if (!result || document.hidden) return;
    const { needs } = result.diagnosis;
    answers.keepOnly(needs);
    // Apart, so that the cause of a failure does not wait for the logs of all the healthy.
    for (const batch of groupBy(answers.due(needs), ({ routine }) => String(routine === true)).values()) {
      void answers.load(batch).then((isNew) => isNew && setTold({ get: answers.get }));
    }
  }, [answers, result]);
  useEffect(() => () => answers.keepOnly([]), [answers]);

  return live && result && { ...live, ...result };
}

export function findDiagnosed(
  { snapshot, operators }: LiveDiagnosis,
  namespace: string,
  name: string,
): Diagnosed | undefined {
  const found = findOperator(snapshot, namespace, name);
  const diagnosed = found && operators.find((operator) => operatorKey(operator) === operatorKey(found));
  return diagnosed ?? (found && { ...found, status: statusOf(found, snapshot), findings: [] });
}
