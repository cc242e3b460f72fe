import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { minify, transformWithOxc, type Plugin } from 'vite';
import extensions from '../console-extensions.json' with { type: 'json' };
import project from '../package.json' with { type: 'json' };

const SHARED = [
  'react',
  'react-router',
  'react-i18next',
  'react-redux',
  '@openshift-console/dynamic-plugin-sdk',
];
const SHARED_GLOBAL = '__operatorHubShared';
const STUB = '\0shared:';
const NOTHING = '\0nothing';
const ENTRY = 'plugin-entry.js';
const LOCALE_FILE = `plugin__${project.name}.json`;

const fromRoot = (path: string) => resolve(import.meta.dirname, '..', path);

/** Builds the pages as an OpenShift console plugin, which is meant to need webpack. */
export function consolePlugin(environment: string): Plugin {
  return {
    name: 'console-plugin',
    enforce: 'pre',
    applyToEnvironment: ({ name }) => name === environment,

    resolveId(source, importer) {
      if (SHARED.includes(source)) return `${STUB}${source}.cjs`;
      if (source === 'react-dom') return fromRoot('src/hosts/console/reactDom.ts');
      // The console has PatternFly's styles, and a second copy would restyle its pages.
      return source.endsWith('.css') && importer?.includes('@patternfly') ? NOTHING : undefined;
    },

    load(id) {
      if (id === NOTHING) return '';
      // CommonJS, so that the export names need not be known.
      const name = id.startsWith(STUB) && id.slice(STUB.length, -'.cjs'.length);
      return name ? `module.exports = window.${SHARED_GLOBAL}[${JSON.stringify(name)}];` : undefined;
    },

    generateBundle: {
      order: 'post',
      async handler(_options, bundle) {
        const pages = Object.values(bundle).find((file) => file.type === 'chunk' && file.isEntry);
        if (!pages) throw new Error('The plugin has no entry chunk.');
        const styles = Object.keys(bundle).filter((file) => file.endsWith('.css'));
        const entry = await entryScript({
          name: project.name,
          script: pages.fileName,
          styles,
          shared: SHARED,
          sharedGlobal: SHARED_GLOBAL,
        });
        const files = {
          [ENTRY]: entry,
          'plugin-manifest.json': JSON.stringify(manifest(entry)),
          ...locales(),
        };
        for (const [fileName, source] of Object.entries(files))
          this.emitFile({ type: 'asset', fileName, source });
      },
    },
  };
}

async function entryScript(build: object): Promise<string> {
  const file = fromRoot('src/hosts/console/entry.ts');
  const { code } = await transformWithOxc(readFileSync(file, 'utf8'), file);
  const script = `((BUILD) => {\n${code.replace(/^export \{\s*\};?$/m, '')}\n})(${JSON.stringify(build)});`;
  return (await minify(ENTRY, script)).code;
}

function manifest(entry: string) {
  return {
    name: project.name,
    version: project.version,
    baseURL: `/api/plugins/${project.name}/`,
    loadScripts: [ENTRY],
    registrationMethod: 'callback',
    buildHash: createHash('sha256').update(entry).digest('hex').slice(0, 20),
    dependencies: { '@console/pluginAPI': '>=4.22.0-0' },
    customProperties: { console: { displayName: 'Operator Hub', description: project.description } },
    extensions: extensions.flatMap((extension) => [extension, ...withOnlyV1(extension)]),
  };
}

/** The console cannot ask for one flag or another, so what needs either OLM is declared once for each. */
function withOnlyV1(extension: (typeof extensions)[number]): object[] {
  const flags = { required: ['OPERATOR_HUB_OLM_V1'], disallowed: extension.flags?.required };
  return /page|navigation|dashboards/.test(extension.type) ? [{ ...extension, flags }] : [];
}

/** English is in the code, so the console needs only that of the extensions. */
function locales(): Record<string, string> {
  const inExtensions = ([key]: [string, string]) => JSON.stringify(extensions).includes(`~${key}%`);
  return Object.fromEntries(
    readdirSync(fromRoot('public/locales')).map((language) => {
      const path = `locales/${language}/${LOCALE_FILE}`;
      const texts = Object.entries(
        JSON.parse(readFileSync(fromRoot(`public/${path}`), 'utf8')) as Record<string, string>,
      );
      return [
        path,
        JSON.stringify(Object.fromEntries(language === 'en' ? texts.filter(inExtensions) : texts)),
      ];
    }),
  );
}
