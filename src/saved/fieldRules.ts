import { isRecord, jsonOrUndefined } from '../text/json.ts';
import { scrub } from './scrub.ts';

/** How one snapshot treats the values that may be secret. */
export interface Treatment {
  withEnv: boolean;
  /** What a controller said. */
  message: (text: string) => string;
  /** What a container printed. */
  output: (text: string) => string;
  /** The same stand-in for the same label value, so that selectors still match. */
  alias: (value: string) => string;
}

/** Gives what may be kept of a value, or undefined. */
export type Rule = (value: unknown, treatment: Treatment) => unknown;

/** A value, or a list of them. An object in its place is not known to be safe. */
export const scalar =
  (change: (text: string, treatment: Treatment) => string | undefined): Rule =>
  (value, treatment) => {
    if (Array.isArray(value)) return value.map((item) => scalar(change)(item, treatment));
    return typeof value === 'string' ? change(value, treatment) : isRecord(value) ? undefined : value;
  };

export const plain = scalar(scrub);

/** An object, or a list of them, with only the keys that have a rule. */
export const keys =
  (ruleFor: (key: string, object: Record<string, unknown>) => Rule | undefined): Rule =>
  (value, treatment) => {
    if (Array.isArray(value)) return value.map((item) => keys(ruleFor)(item, treatment));
    if (!isRecord(value)) return undefined;
    const kept = Object.entries(value).map(
      ([key, child]) => [key, ruleFor(key, value)?.(child, treatment)] as const,
    );
    return Object.fromEntries(kept.filter(([, child]) => child !== undefined));
  };

/** `names` are its plain fields, with spaces between them. */
export function fields(names: string, others: Record<string, Rule> = {}): Rule {
  const rules = new Map([
    ...names.split(' ').map((name) => [name, plain] as const),
    ...Object.entries(others),
  ]);
  return keys((key) => rules.get(key));
}

/** A string that holds JSON. */
export const json = (rule: Rule): Rule =>
  scalar((text, treatment) => JSON.stringify(rule(jsonOrUndefined(text), treatment)));

export const wholeWithEnv =
  (rule: Rule): Rule =>
  (value, treatment) =>
    treatment.withEnv ? value : rule(value, treatment);
