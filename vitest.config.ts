import { defineConfig } from 'vitest/config';

const shared = { setupFiles: ['src/text/english.ts', 'tests/support/seed.ts'] };

export default defineConfig({
  test: {
    // Forms are rendered to text to see that they can be, and never hydrated.
    onConsoleLog: (log) => !log.includes('useLayoutEffect does nothing on the server'),
    // System tests mostly wait, but they start processes, and more at once would starve a small machine.
    maxWorkers: 3,
    projects: [
      {
        test: {
          ...shared,
          name: 'unit',
          include: ['src/**/*.test.{ts,tsx}'],
          isolate: false,
          testTimeout: 30_000,
        },
      },
      {
        test: {
          ...shared,
          name: 'memory',
          include: ['tests/memory/**/*.test.ts'],
          isolate: false,
          testTimeout: 600_000,
        },
      },
      {
        test: {
          ...shared,
          name: 'system',
          include: ['tests/*.test.ts'],
          testTimeout: 120_000,
          hookTimeout: 300_000,
          expect: { poll: { timeout: 30_000, interval: 100 } },
        },
      },
    ],
  },
});
