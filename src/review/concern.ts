/**
 * Something to know before a write. A `stop` holds the action until the user accepts that very code,
 * and nothing gets past a `refusal`.
 */
export interface Concern {
  code: string;
  level: 'refusal' | 'stop' | 'note';
  message: string;
  /** What to commit instead, when Git manages the object. */
  forGit?: string;
}

export const refusal = (code: string, message: string): Concern => ({ code, level: 'refusal', message });
export const stop = (code: string, message: string): Concern => ({ code, level: 'stop', message });
export const note = (code: string, message: string): Concern => ({ code, level: 'note', message });

export const unaccepted = (concerns: Concern[], accepted: string[]): Concern[] =>
  concerns.filter(({ code, level }) => level === 'refusal' || (level === 'stop' && !accepted.includes(code)));
