import type { Action, ActionRequest } from '../../../src/engine/request.ts';
import type { Stage } from '../support/stage.ts';

/** A situation, a request in it, and how the cluster tells that it has been carried out. */
export interface Scene {
  /** Also the name of its operator and its namespace. */
  name: string;
  action: Action;
  arrange: (stage: Stage) => Promise<ActionRequest>;
  expectDone: (stage: Stage) => Promise<void>;
  /** Absent where it cannot be undone. */
  expectUndone?: (stage: Stage) => Promise<void>;
  /** The refusals that it meets when it is asked for again, having been carried out. */
  onceDone?: string[];
  /** It is finished by asking for it again, since its intent does not hold the consent or the file. */
  isRepeated?: boolean;
  /** It starts from `installLivedIn`, so that every rival and every edit applies. */
  isLivedIn?: boolean;
  /** The possessions exist only once it has been carried out. */
  restores?: boolean;
  v1?: boolean;
  /** What someone else might change meanwhile, beyond what applies to every lived-in operator. */
  edits?: Record<string, (stage: Stage) => Promise<unknown>>;
}
