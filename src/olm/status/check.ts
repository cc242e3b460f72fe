/** Worst first. `unknown` means that something could not be read, so nothing is claimed. */
export const STATES = ['failed', 'warning', 'approval', 'progressing', 'unknown', 'ready'] as const;
export type State = (typeof STATES)[number];

export interface Verdict {
  state: State;
  message: string;
}

/** The verdict on one of an operator's objects. */
export interface Check extends Verdict {
  kind: string;
  name: string;
}

export const bySeverity = (a: { state: State }, b: { state: State }): number =>
  STATES.indexOf(a.state) - STATES.indexOf(b.state);

export const verdict = (state: State, message: string): Verdict => ({ state, message });

export const secondsSince = (timestamp: string | undefined, now: number): number =>
  timestamp ? (now - Date.parse(timestamp)) / 1000 : 0;

/** Longer than OLM takes to react to anything. */
export const PATIENCE_SECONDS = 120;
