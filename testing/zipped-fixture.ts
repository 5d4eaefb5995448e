import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { unzipSync } from 'fflate';
import { createTempDirectory } from './directories.ts';

/** The directory in which each zipped fixture was written. */
export const FIXTURE_ROOT = '/tmp/fixture-root';

const FILES_WITH_PATHS = /\/(game(\.copy)?|backup|discovery|health|overview|writing)\.json$|\.vdf$/;

/** Extracts into a temporary directory, and replaces `FIXTURE_ROOT` with that directory in the state files. */
export function extractZippedFixture(zipPath) {
  const root = createTempDirectory();
  const escapedRoot = JSON.stringify(root).slice(1, -1);
  for (const [path, bytes] of Object.entries(unzipSync(readFileSync(zipPath)))) {
    const content = FILES_WITH_PATHS.test(path)
      ? Buffer.from(bytes).toString().replaceAll(FIXTURE_ROOT, escapedRoot)
      : bytes;
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  return root;
}
