import { createInstance } from 'i18next';
import { setTranslator } from './translate';

// For hosts that bring no i18next of their own.
const i18n = createInstance({
  lng: 'en',
  resources: {},
  keySeparator: false,
  nsSeparator: false,
  // Values reach React or a terminal as text, never as markup.
  interpolation: { escapeValue: false },
  showSupportNotice: false,
});
void i18n.init();
setTranslator((english, values) => i18n.t(english, values));
