import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { brotliCompressSync, constants, gzipSync } from 'node:zlib';
import { defineConfig, type Plugin } from 'vite';

const fromRoot = (path: string) => resolve(import.meta.dirname, path);

/** The server sends these files as they are, and so compresses nothing while a page loads. */
function precompress(): Plugin {
  const params = { [constants.BROTLI_PARAM_QUALITY]: 10 };
  return {
    name: 'precompress',
    applyToEnvironment: ({ name }) => name === 'client',
    writeBundle({ dir = '' }) {
      const folder = join(dir, 'assets');
      for (const name of readdirSync(folder).filter((file) => /\.(js|css|svg)$/.test(file))) {
        const content = readFileSync(join(folder, name));
        writeFileSync(join(folder, `${name}.br`), brotliCompressSync(content, { params }));
        writeFileSync(join(folder, `${name}.gz`), gzipSync(content));
      }
    },
  };
}

export default defineConfig({
  root: fromRoot('src/hosts/standalone'),
  plugins: [precompress()],
  build: {
    emptyOutDir: true,
    license: { fileName: 'THIRD-PARTY.md' },
    reportCompressedSize: false,
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
  environments: {
    client: { build: { outDir: fromRoot('dist/standalone'), chunkSizeWarningLimit: 600 } },
    // Bundled with its libraries: it starts faster, and installs with no dependencies.
    ssr: {
      resolve: { noExternal: true },
      build: {
        outDir: fromRoot('dist/cli'),
        target: 'node20',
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
