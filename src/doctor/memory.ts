import type { Kind } from '../kube/kinds.ts';
import type { Reads, Snapshot } from '../kube/snapshot.ts';
import { Examination, type Answer, type Need } from './examination.ts';
import type { Finding } from './finding.ts';
import type { Neighbourhood } from './neighbourhood.ts';

export interface ExaminedNamespace {
  hood: Neighbourhood;
  findings: Finding[];
}

interface Remembered {
  result: ExaminedNamespace;
  reads: Reads;
  told: [Need, Answer | undefined][];
}

/** Examines a namespace again only when something that its checks read has changed. It serves one scope. */
export class Memory {
  private snapshot?: Snapshot;
  private remembered = new Map<string, Remembered>();

  each(
    exam: Examination,
    namespaces: string[],
    examine: (own: Examination, namespace: string) => ExaminedNamespace,
  ): ExaminedNamespace[] {
    const { snapshot, scope, answers } = exam;
    const stillHolds = comparing(this.snapshot, snapshot);
    const all = namespaces.map((namespace): [string, Remembered] => {
      let known = this.remembered.get(namespace);
      if (!known || !stillHolds(known.reads) || known.told.some(([need, told]) => answers(need) !== told)) {
        const own = new Examination(snapshot, scope, answers);
        const tracked = snapshot.tracking(() => examine(own, namespace));
        known = { ...tracked, told: [...own.needs.values()].map((need) => [need, answers(need)]) };
      }
      for (const [need] of known.told) exam.ask(need);
      return [namespace, known];
    });
    [this.snapshot, this.remembered] = [snapshot, new Map(all)];
    return all.map(([, { result }]) => result);
  }
}

function comparing(before: Snapshot | undefined, after: Snapshot): (reads: Reads) => boolean {
  if (before === after) return () => true;
  if (before?.now !== after.now || before.servedApis !== after.servedApis) return () => false;
  // Every namespace looks at the CRDs and the catalogs.
  const same: Reads = new Map();
  const isSame = (kind: Kind, namespace: string | undefined) => {
    if (same.get(kind)?.has(namespace)) return true;
    const [old, current] = [before.list(kind, namespace), after.list(kind, namespace)];
    const holds =
      before.sees(kind, namespace) === after.sees(kind, namespace) &&
      old.length === current.length &&
      old.every((object, index) => object === current[index]);
    if (holds) same.set(kind, (same.get(kind) ?? new Set<string | undefined>()).add(namespace));
    return holds;
  };
  return (reads) => [...reads].every(([kind, where]) => [...where].every((place) => isSame(kind, place)));
}
