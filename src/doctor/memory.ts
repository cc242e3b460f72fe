import type { Snapshot } from '../kube/snapshot.ts';
import { CatalogSources } from '../olm/kinds.ts';
import { Examination, type Need } from './examination.ts';
import type { Finding } from './finding.ts';
import type { Neighbourhood } from './neighbourhood.ts';

export interface ExaminedNamespace {
  hood: Neighbourhood;
  findings: Finding[];
}

interface Remembered {
  examined: ExaminedNamespace;
  objects: unknown[];
  needs: Need[];
  answers: unknown[];
}

const isSame = (a: unknown[], b: unknown[]) =>
  a.length === b.length && a.every((item, index) => item === b[index]);

/** All that the checks of a namespace read from outside it, for as long as they find nothing. */
const surroundingsIn = (snapshot: Snapshot): unknown[] => [
  snapshot.now,
  snapshot.servedApis,
  ...snapshot.readings.flatMap(({ kind, namespace, name }) => [kind.kind, namespace, name]),
  ...snapshot.everythingIn(''),
  ...snapshot.list(CatalogSources),
];

/** Spares a live page from examining again each healthy namespace in which nothing has changed. */
export class Memory {
  private surroundings: unknown[] = [];
  private readonly healthy = new Map<string, Remembered>();

  each(
    exam: Examination,
    namespaces: string[],
    examine: (own: Examination, namespace: string) => ExaminedNamespace,
  ): ExaminedNamespace[] {
    const surroundings = surroundingsIn(exam.snapshot);
    if (!isSame(surroundings, this.surroundings)) this.healthy.clear();
    this.surroundings = surroundings;

    return namespaces.map((namespace) => {
      const objects = exam.snapshot.everythingIn(namespace);
      const answersTo = (needs: Need[]) => needs.map(({ key }) => exam.answers(key));
      let known = this.healthy.get(namespace);
      if (!known || !isSame(known.objects, objects) || !isSame(known.answers, answersTo(known.needs))) {
        const own = new Examination(exam.snapshot, exam.scope, exam.answers);
        const examined = examine(own, namespace);
        const needs = [...own.needs.values()];
        known = { examined, objects, needs, answers: answersTo(needs) };
        if (examined.findings.length === 0) this.healthy.set(namespace, known);
        else this.healthy.delete(namespace);
      }
      for (const need of known.needs) exam.ask(need);
      return known.examined;
    });
  }
}
