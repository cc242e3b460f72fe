import { parseExact } from '../../text/exactJson.ts';
import { jsonOrUndefined } from '../../text/json.ts';

/** Annotations are typed by hand: reads `["a", "b"]`, and also `[a]` and `a, b`. */
export function looseList(text = ''): string[] {
  const parsed = jsonOrUndefined(text);
  const items = Array.isArray(parsed) ? parsed : text.replace(/[[\]"'“”‘’]/g, '').split(',');
  return items.flatMap((item: unknown) => (typeof item === 'string' && item.trim() ? [item.trim()] : []));
}

export const isLooselyTrue = (text: string): boolean => /^\W*true\W*$/i.test(text);

/** Also with the comma that people leave after the last item. */
export function looseJson(text = ''): unknown {
  const json = [text, text.replace(/,(?=\s*[}\]])/g, '')].find((form) => jsonOrUndefined(form) !== undefined);
  return json === undefined ? undefined : parseExact(json);
}
