import type { Kind } from '../kube/kinds.ts';
import type { Reads, Snapshot } from '../kube/snapshot.ts';
import { Examination, type Answer, type Need } from './examination.ts';
import type { Finding } from './finding.ts';
import { neighbourhoodOf, type Neighbourhood } from './neighbourhood.ts';

interface Examined {
  hood: Neighbourhood;
  findings: Finding[];
  reads: Reads;
  told: [Need, Answer | undefined][];
}

/** Examines a namespace again only when something that its checks read has changed. It serves one scope. */
export class Memory {
  private snapshot?: Snapshot;
  private remembered = new Map<string, Examined>();

  each(
    exam: Examination,
    namespaces: string[],
    examine: (own: Examination, hood: Neighbourhood) => Finding[],
  ): Examined[] {
    const { snapshot, scope, answers } = exam;
    const stillHolds = comparing(this.snapshot, snapshot);
    const all = namespaces.map((namespace): Examined => {
      const last = this.remembered.get(namespace);
      const known = last && stillHolds(last.reads) ? last : undefined;
      if (known?.told.every(([need, told]) => answers(need) === told)) return known;
      const own = new Examination(snapshot, scope, answers);
      const reads = known?.reads ?? (new Map() as Reads);
      return snapshot.noting(reads, () => {
        // No answer changes the operators themselves.
        const hood = known?.hood ?? neighbourhoodOf(snapshot, namespace);
        const findings = examine(own, hood);
        return { hood, findings, reads, told: [...own.needs.values()].map((need) => [need, answers(need)]) };
      });
    });
    for (const { told } of all) for (const [need] of told) exam.ask(need);
    this.snapshot = snapshot;
    this.remembered = new Map(all.map((examined) => [examined.hood.namespace, examined]));
    return all;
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
