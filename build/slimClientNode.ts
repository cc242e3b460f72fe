import type { Plugin } from 'vite';

const UNUSED = ['undici', './gen/index.js'];
const EMPTY = '\0unused.cjs';

/** Only client-node's logins are used. Its API clients are 2 MB that every command would load first. */
export function slimClientNode(): Plugin {
  return {
    name: 'slim-client-node',
    enforce: 'pre',
    applyToEnvironment: ({ config }) => config.consumer === 'server',
    resolveId: (source, importer) =>
      UNUSED.includes(source) && importer?.endsWith('@kubernetes/client-node/dist/config.js')
        ? EMPTY
        : undefined,
    load: (id) => (id === EMPTY ? 'module.exports = {};' : undefined),
  };
}
