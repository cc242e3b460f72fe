import { InvalidArgumentError, type Command } from 'commander';
import type { StepName } from '../engine/plan.ts';
import { CONCERN_CODES } from '../review/concern.ts';

export function port(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65535)
    throw new InvalidArgumentError('Give a number from 0 to 65535.');
  return Number(text);
}

export function duration(text: string): number {
  const [, amount, unit = 's'] = /^(\d+(?:\.\d+)?)([smh])?$/.exec(text) ?? [];
  const ms = Number(amount) * ({ s: 1000, m: 60_000, h: 3_600_000 }[unit] ?? NaN);
  if (!(ms > 0 && ms < 2 ** 31)) throw new InvalidArgumentError('Give seconds, or a time such as 90s or 5m.');
  return ms;
}

export function commaList(text: string, earlier: string[] = []): string[] {
  const items = text
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean);
  if (items.length === 0) throw new InvalidArgumentError('It is empty.');
  return [...earlier, ...items];
}

export function concernCodes(text: string, earlier?: string[]): string[] {
  const codes = commaList(text, earlier);
  const unknown = codes.find((code) => !CONCERN_CODES.some((known) => known === code));
  if (unknown)
    throw new InvalidArgumentError(`There is no code "${unknown}". A stop shows its code in brackets.`);
  return codes;
}

export const stepOf =
  (names: StepName[]) =>
  (text: string): string => {
    if (!names.some((name) => name === text))
      throw new InvalidArgumentError(`There is no step "${text}"; the steps are ${names.join(', ')}.`);
    return text;
  };

/**
 * In a script, an unset variable leaves an option with an empty value, or with the next flag for one. Either would
 * change what the command means. Only an option whose default is empty may be given as empty.
 */
export function refuseAccidentalValues(command: Command): void {
  for (const option of command.options.filter(({ required, optional }) => required || optional)) {
    const parse = option.parseArg;
    option.argParser((text, earlier: unknown) => {
      if (!text.trim() && option.defaultValue !== '') throw new InvalidArgumentError('It is empty.');
      if (/^-./.test(text)) throw new InvalidArgumentError('That is a flag, so the value is missing.');
      return parse ? parse(text, earlier) : text;
    });
  }
  command.commands.forEach(refuseAccidentalValues);
}
