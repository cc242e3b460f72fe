import { defineConfig } from 'i18next-cli';
import extensions from './console-extensions.json' with { type: 'json' };

const NAMESPACE = 'plugin__operator-hub';

/** Adds the `%plugin__operator-hub~Text%` that the console translates in extensions. */
const consoleExtensions = {
  name: 'console-extensions',
  onEnd(keys) {
    for (const [, key] of JSON.stringify(extensions).matchAll(/"%plugin__operator-hub~([^"]+)%"/g))
      keys.set(`${NAMESPACE}:${key}`, { key, ns: NAMESPACE, defaultValue: key });
  },
};

/** The singular is the key itself, where the extractor would repeat `defaultValue_other`. */
const singulars = {
  name: 'singulars',
  onEnd(keys) {
    for (const entry of keys.values())
      if (entry.key.endsWith('_one')) entry.defaultValue = entry.key.slice(0, -'_one'.length);
  },
};

export default defineConfig({
  locales: ['en'],
  extract: {
    input: ['src/**/*.{ts,tsx}'],
    ignore: ['src/**/*.test.ts', 'src/hosts/console/language.ts'],
    output: `public/locales/{{language}}/${NAMESPACE}.json`,
    defaultNS: NAMESPACE,
    nsSeparator: false,
    keySeparator: false,
    extractFromComments: false,
  },
  plugins: [consoleExtensions, singulars],
});
