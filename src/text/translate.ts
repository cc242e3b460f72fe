type Values = Record<string, string | number | undefined>;
export type Translator = (english: string, values?: Values) => string;

let translator: Translator = () => {
  throw new Error('The host has set no translator.');
};

let conjunction = new Intl.ListFormat('en-GB');

export function setTranslator(next: Translator, language = 'en'): void {
  translator = next;
  // British English lists have no comma before "and", like the rest of our text.
  conjunction = new Intl.ListFormat(language.startsWith('en') ? 'en-GB' : language);
}

/** English needs no catalog, which spares the first screen its size and a command its start-up. */
export function inEnglish(english: string, values: Values = {}): string {
  const text = values.count === 1 ? english : String(values.defaultValue_other ?? english);
  return text.replace(/\{\{(\w+)\}\}/g, (_, name: string) => String(values[name] ?? ''));
}

/** User-facing text. The English is its own key; a plural goes in `defaultValue_other`. */
export const t: Translator = (english, values) => translator(english, values);

export const listOf = (items: Iterable<string>): string => conjunction.format(items);

/** The first few, and how many more there are. */
export function someOf(items: string[], shown: number): string {
  const rest = items.length - shown;
  return listOf(rest > 1 ? [...items.slice(0, shown), t('{{rest}} more', { rest })] : items);
}

export const sentences = (...parts: (string | false | undefined)[]): string =>
  parts.filter(Boolean).join(' ');
