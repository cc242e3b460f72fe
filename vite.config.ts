import { resolve } from 'node:path';
import { defineConfig } from 'vite';
import { consolePlugin } from './build/consolePlugin.ts';
import { precompress } from './build/precompress.ts';
import { slimClientNode } from './build/slimClientNode.ts';

const fromRoot = (path: string) => resolve(import.meta.dirname, path);

export default defineConfig({
  root: fromRoot('src/hosts/standalone'),
  plugins: [consolePlugin('plugin'), precompress(), slimClientNode()],
  experimental: {
    // Scripts find each other by relative URL, because the console's base path is not known here.
    renderBuiltUrl: (_file, { hostType }) => (hostType === 'js' ? { relative: true } : undefined),
  },
  build: {
    emptyOutDir: true,
    license: { fileName: 'THIRD-PARTY.md' },
    reportCompressedSize: false,
    rolldownOptions: { checks: { moduleLevelDirective: false, pluginTimings: false } },
  },
  environments: {
    client: { build: { outDir: fromRoot('dist/standalone'), chunkSizeWarningLimit: 600 } },
    plugin: {
      consumer: 'client',
      build: {
        outDir: fromRoot('dist/plugin'),
        cssCodeSplit: false,
        rolldownOptions: {
          input: fromRoot('src/hosts/console/pages.tsx'),
          preserveEntrySignatures: 'allow-extension',
          // The first screen as one file, not thirty.
          output: { codeSplitting: { groups: [{ name: 'first', tags: ['$initial'] }] } },
        },
      },
    },
    // Bundled with its libraries: it starts faster, and installs with no dependencies.
    ssr: {
      resolve: { noExternal: true },
      build: {
        outDir: fromRoot('dist/cli'),
        target: 'node26',
        rolldownOptions: {
          input: fromRoot('src/cli/main.ts'),
          // Optional native add-ons of libraries that work without them.
          external: ['bufferutil', 'utf-8-validate'],
          output: { chunkFileNames: '[name]-[hash].js' },
        },
      },
    },
  },
});
