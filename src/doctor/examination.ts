import type { Kind } from '../kube/kinds.ts';
import { logKey, type LogRequest } from '../kube/lookup.ts';
import { keyOf, nameOf, namespaceOf, type Crd, type KubeObject, type Pod } from '../kube/objects.ts';
import type { Query } from '../kube/query.ts';
import type { Snapshot } from '../kube/snapshot.ts';
import type { OperatorName } from '../olm/classic/operators.ts';
import type { UpgradeTarget } from '../olm/openshift/compatibility.ts';
import { PATIENCE_SECONDS, secondsSince } from '../olm/status/check.ts';
import type { InstallPlan } from '../olm/types.ts';
import type { Concern } from '../review/concern.ts';

/** Something that a check wants to read, beyond what the pages watch. */
export type Need = (
  | { what: 'objects'; query: Query }
  /** The CRD itself, then the metadata of its objects. */
  | { what: 'instances'; crd: string }
  | { what: 'log'; request: LogRequest }
  | { what: 'review'; plan: OperatorName }
) & {
  /** Tells needs apart while the program runs. */
  key: string;
  /** Read of healthy operators too, and so less often. */
  routine?: boolean;
};

export interface Answer {
  objects?: KubeObject[];
  log?: string;
  concerns?: Concern[];
  /** Why there is no answer. */
  unread?: string;
}

export type AnswerTo = (need: Need) => Answer | undefined;

export interface Scope {
  namespace?: string;
  /** Also look at what belongs to no operator: leftovers, and the cluster's own upgrade. */
  beyondOperators: boolean;
  /** Also name the operators that stand in the way of this version of OpenShift or Kubernetes. */
  upgradeTo?: UpgradeTarget;
}

/**
 * What the checks read. They stay pure: a question that has no answer yet gives `undefined` and is noted in
 * `needs`, and a loader diagnoses again once it has the answers.
 */
export class Examination {
  readonly needs = new Map<string, Need>();
  readonly snapshot: Snapshot;
  readonly scope: Scope;
  readonly answers: AnswerTo;

  constructor(snapshot: Snapshot, scope: Scope, answers: AnswerTo) {
    this.snapshot = snapshot;
    this.scope = scope;
    this.answers = answers;
  }

  /** A file answers without regard to selectors, so the caller picks what it wants from the result. */
  objects<T extends KubeObject>(query: Query<T>, routine = false): T[] | undefined {
    const { kind, namespace, name, labelSelector, fieldSelector, view } = query;
    const key = [kind.kind, kind.apiVersion, namespace, name, labelSelector, fieldSelector, view].join(' ');
    return this.ask({ what: 'objects', key, query, routine })?.objects as T[] | undefined;
  }

  /** Undefined where that cannot be told. */
  exists(kind: Kind, name: string, namespace?: string, routine = false): boolean | undefined {
    const found = this.objects({ kind, namespace, name, view: 'metadata' }, routine);
    return found && found.length > 0;
  }

  instances(crdName: string): { crd: Crd; objects: KubeObject[] } | undefined {
    const [crd, ...objects] =
      this.ask({ what: 'instances', key: `instances ${crdName}`, crd: crdName })?.objects ?? [];
    return crd && { crd, objects };
  }

  log(pod: Pod, container: string, previous: boolean, routine = false): string | undefined {
    const request = { namespace: namespaceOf(pod), pod: nameOf(pod), container, previous };
    return this.ask({ what: 'log', key: `log ${logKey(request)}`, request, routine })?.log;
  }

  /** What speaks against a plan that waits. */
  review(plan: InstallPlan): Concern[] | undefined {
    const name = { namespace: namespaceOf(plan), name: nameOf(plan) };
    return this.ask({ what: 'review', key: `review ${keyOf(plan)}`, plan: name, routine: true })?.concerns;
  }

  secondsSince(timestamp: string | undefined): number {
    return secondsSince(timestamp, this.snapshot.now);
  }

  /** OLM has had time to react to what happened then. */
  longAgo(timestamp: string | undefined): boolean {
    return this.secondsSince(timestamp) > PATIENCE_SECONDS;
  }

  ask(need: Need): Answer | undefined {
    if (!need.routine || !this.needs.has(need.key)) this.needs.set(need.key, need);
    return this.answers(this.needs.get(need.key) ?? need);
  }
}
