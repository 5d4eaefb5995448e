import { readFileSync } from 'node:fs';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';
import type { Plugin } from 'vite';

/** SQLite is loaded only when a database is edited, from the one folder that holds every chunk. */
function sqliteBesideBundle(): Plugin {
  const base = 'node-sqlite3-wasm';
  return {
    name: 'sqlite-beside-bundle',
    config: () => ({ define: { BUNDLED_SQLITE: JSON.stringify(`.//${base}.cjs`) } }),
    generateBundle() {
      for (const [from, to] of Object.entries({ js: 'cjs', wasm: 'wasm' })) {
        const source = readFileSync(`node_modules/${base}/dist/${base}.${from}`);
        this.emitFile({ type: 'asset', fileName: `${base}.${to}`, source });
      }
    },
  };
}

// Everything is bundled, so the installed app has no node_modules.
export default defineConfig({
  main: {
    plugins: [sqliteBesideBundle()],
    build: {
      externalizeDeps: false,
      rolldownOptions: {
        input: {
          index: 'electron/app/main.ts',
          worker: 'electron/service/worker.ts',
          guard: 'electron/runtime/worker.ts',
          'task-worker': 'electron/runtime/task-worker.ts',
        },
        // For an ES module, electron-vite declares a `require`, which clashes with that of a bundled library.
        output: { format: 'cjs', entryFileNames: '[name].cjs', chunkFileNames: '[name]-[hash].cjs' },
      },
    },
  },
  preload: {
    build: {
      externalizeDeps: false,
      // A sandboxed preload cannot be an ES module.
      rolldownOptions: {
        input: { index: 'electron/app/preload.ts' },
        output: { format: 'cjs', entryFileNames: '[name].cjs' },
      },
    },
  },
  renderer: {
    root: 'renderer',
    plugins: [react()],
    build: {
      minify: true,
      chunkSizeWarningLimit: 2000,
      assetsInlineLimit: 0,
      rolldownOptions: { input: 'renderer/index.html' },
    },
  },
});
