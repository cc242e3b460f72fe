import { useTranslation } from 'react-i18next';
import english from '../../../public/locales/en/plugin__operator-hub.json';
import { setTranslator } from '../../text/translate';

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
  // The console fetches a plugin's English on every page, so the file that it gets holds only the navigation.
  i18n.addResourceBundle('en', NAMESPACE, english, true, true);
  setTranslator((text, values) => i18n.t(text, { ...values, ns: NAMESPACE, nsSeparator: false }), current);
}
