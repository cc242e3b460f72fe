import type { KubeClient } from '../kube/client.ts';
import type { Kind } from '../kube/kinds.ts';
import type { KubeObject, Manifest } from '../kube/objects.ts';
import type { SourceName } from '../olm/sources.ts';
import type { InstallPlan } from '../olm/types.ts';
import type { Concern } from '../review/concern.ts';
import type { Review } from '../review/review.ts';

/** An object that must exist before a step runs, or be `gone`, and the step that sees to that. */
export interface Prerequisite {
  step: string;
  kind: Kind;
  namespace?: string;
  /** Without a name, any object of the kind will do. */
  name?: string;
  gone?: { uid?: string };
}

/** An object as the user saw it. Its UID keeps a write from reaching a later one of the same name. */
export interface Doomed {
  kind: Kind;
  object: KubeObject;
  /** For a CRD: the kind that it defines, of which nothing may be left. */
  emptyOf?: Kind;
}

interface OnSubscription {
  namespace: string;
  subscription: string;
}

export type Write =
  /** One that exists must already have the same value in the spec fields named by `same`. For `held`, see `subscribeHeld`. */
  | {
      do: 'create';
      kind: Kind;
      object: Manifest;
      same?: string[];
      onlyOne?: boolean;
      replace?: boolean;
      held?: boolean;
    }
  /** `ifUnchanged` is for a patch that was worked out from the rest of the object. */
  | { do: 'patch'; kind: Kind; object: KubeObject; patch: object; afterMs?: number; ifUnchanged?: boolean }
  /** Also waits for the objects in `awaitGone`, which the garbage collector removes. */
  | { do: 'delete'; objects: Doomed[]; awaitGone?: Doomed[] }
  /** Waits until a catalog answers and its packages are listed. */
  | { do: 'await-source'; source: SourceName }
  | { do: 'await-extension'; extension: string }
  /** Fails unless the extension has just these CRDs, and none of them has an object. */
  | { do: 'expect-empty'; extension: string; crds: string[] }
  | { do: 'switch-plugin'; plugin: string; enabled: boolean }
  | { do: 'touch'; kind: Kind; object: KubeObject }
  /** Diagnoses until the finding has gone. */
  | { do: 'recheck'; namespace?: string; findingId: string }
  | { do: 'clear-plans'; namespace: string; packageName: string; csvNames: string[] }
  /** Approves the very revision of a plan that the user reviewed. */
  | { do: 'approve'; plan: InstallPlan }
  /**
   * Waits for the Subscription's plan, checks it and approves it. `optional` if OLM may make none.
   * `outdated` names a plan for its previous channel, which is deleted instead.
   */
  | ({
      do: 'gate';
      expect: 'install' | 'upgrade' | 'optional';
      alwaysAsk?: boolean;
      outdated?: string;
    } & OnSubscription)
  | ({ do: 'open-gate' } & OnSubscription)
  | ({ do: 'await-ready' } & OnSubscription)
  | ({ do: 'stash'; secret: string; owned: Doomed[] } & OnSubscription)
  | ({ do: 'resubscribe'; secret: string; csv: string } & OnSubscription)
  | ({ do: 'restore'; secret: string } & OnSubscription);

/** A named write. Each kind of write checks its own effect, and does nothing where that is already so. */
export type Step = Write & { name: string; title: string; needs?: Prerequisite[] };

export type StepOf<Do extends Write['do']> = Extract<Step, { do: Do }>;

/** Plain data, so that the preview shows the very writes that run. */
export interface Plan {
  steps: Step[];
}

/** A plan, and what the user must know before running it. */
export interface Proposal {
  plan: Plan;
  concerns: Concern[];
}

export interface Run {
  client: KubeClient;
  signal: AbortSignal;
  onStep?: (step: Step) => void;
  /** What the current step is waiting for. */
  onWait?: (message: string) => void;
  onReview?: (review: Review) => void;
  /** Asked when a plan must not be approved without the user. */
  decide: (review: Review) => Promise<boolean>;
}
