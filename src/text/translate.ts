type Values = Record<string, string | number | undefined>;
export type Translator = (english: string, values?: Values) => string;

let translator: Translator = () => {
  throw new Error('The host has set no translator.');
};

export function setTranslator(next: Translator): void {
  translator = next;
}

/** User-facing text. The English is its own key; a plural goes in `defaultValue_other`. */
export const t: Translator = (english, values) => translator(english, values);

const conjunction = new Intl.ListFormat('en-GB');

export const listOf = (items: Iterable<string>): string => conjunction.format(items);
