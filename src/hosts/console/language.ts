import { useTranslation } from 'react-i18next';
import { inEnglish, setTranslator } from '../../text/translate.ts';

const NAMESPACE = 'plugin__operator-hub';

let current: string | undefined;

/** Sends our text through the console's i18next, and returns its language. */
export function useConsoleLanguage(): string {
  const { i18n } = useTranslation(NAMESPACE);
  follow(i18n);
  return i18n.language;
}

function follow(i18n: ReturnType<typeof useTranslation>['i18n']): void {
  if (current === i18n.language) return;
  current = i18n.language;
  setTranslator((text, values) => {
    const options = { ...values, ns: NAMESPACE, nsSeparator: false as const };
    // The console logs every key that it misses, and its file of English holds only the navigation.
    return !i18n.language.startsWith('en') && i18n.exists(text, options)
      ? i18n.t(text, options)
      : inEnglish(text, values);
  }, current);
}
