import { t } from '../text/translate.ts';

/** Worst first. `unknown` means that something could not be read, so nothing is claimed. */
export const STATES = ['failed', 'warning', 'approval', 'progressing', 'unknown', 'ready'] as const;
export type State = (typeof STATES)[number];

export const stateName = (state: State): string =>
  ({
    failed: t('Failed'),
    warning: t('Needs attention'),
    approval: t('Needs approval'),
    progressing: t('In progress'),
    unknown: t('Unknown'),
    ready: t('Ready'),
  })[state];

export interface Verdict {
  state: State;
  message: string;
}

/** How far one of an installation's objects has got. */
export interface Check extends Verdict {
  kind: string;
  name: string;
}

export const bySeverity = (a: { state: State }, b: { state: State }): number =>
  STATES.indexOf(a.state) - STATES.indexOf(b.state);

export const verdict = (state: State, message: string): Verdict => ({ state, message });
