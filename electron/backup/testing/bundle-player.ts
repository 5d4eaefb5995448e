import { join } from 'node:path';
import { buildSync } from 'esbuild';

/** Bundles a script of this directory for Windows' Node.js. */
export function bundlePlayer(fileName, outputPath) {
  buildSync({
    entryPoints: [join(import.meta.dirname, fileName)],
    outfile: outputPath,
    bundle: true,
    platform: 'node',
    format: 'esm',
    banner: {
      js: "import { createRequire as requireFor } from 'node:module'; const require = requireFor(import.meta.url);",
    },
  });
}
