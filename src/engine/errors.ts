import { hasCode } from '../kube/transport.ts';

/** Waiting or trying again is pointless. */
export class Hopeless extends Error {}

/** The cluster is no longer as it was shown. The engine proposes again. */
export class Moved extends Error {}

/** Someone else has the operator now, so nothing more may be written, not even to clean up. */
export class LostHold extends Error {}

/** A request got no answer, so a write may or may not have been made. */
export class Unanswered extends Error {}

export const mayPass = (error: unknown): boolean =>
  error instanceof Unanswered || hasCode(error, 408, 409, 429, 500, 502, 503, 504);
