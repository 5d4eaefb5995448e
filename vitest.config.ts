import { defineConfig } from 'vitest/config';
import { hasSamples } from './testing/samples.ts';

export default defineConfig({
  test: {
    include: ['**/*.test.ts'],
    exclude: [
      'node_modules',
      'e2e',
      'out',
      'lib',
      'release',
      ...(process.env.SLOTKEEPER_WINE ? [] : ['**/*.wine.test.ts']),
    ],
    globalSetup: ['testing/global-setup.ts'],
    setupFiles: ['testing/seed.ts', 'testing/catalogs.ts'],
    tags: [{ name: 'real-saves', description: 'Reads files in ../shared', ...(!hasSamples && { skip: true }) }],
    testTimeout: 60_000,
    maxWorkers: 2,
    ...(process.env.SLOTKEEPER_EVERY_TEST && { reporters: ['default', './testing/skips.ts'] }),
  },
});
