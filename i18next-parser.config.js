import { EventEmitter } from 'node:events';

/** Finds the `%plugin__operator-hub~Text%` that the console translates in extensions. */
class ExtensionsLexer extends EventEmitter {
  extract(content) {
    return [...content.matchAll(/"%plugin__operator-hub~([^"]+)%"/g)].map(([, key]) => ({ key }));
  }
}

export default {
  input: [
    'src/**/*.{ts,tsx}',
    '!src/**/*.test.ts',
    '!src/hosts/console/language.ts',
    'console-extensions.json',
  ],
  output: 'public/locales/$LOCALE/$NAMESPACE.json',
  locales: ['en'],
  defaultNamespace: 'plugin__operator-hub',
  namespaceSeparator: false,
  keySeparator: false,
  createOldCatalogs: false,
  sort: true,
  defaultValue: (_locale, _namespace, key, value) => value || key.replace(/_one$/, ''),
  lexers: { json: [ExtensionsLexer] },
};
