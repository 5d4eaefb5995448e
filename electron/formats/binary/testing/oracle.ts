import { execFileSync, spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createTempDirectory } from '../../../../testing/directories.ts';

export const lacks = (program) => spawnSync(program, ['--version']).error !== undefined;

/** Each document as a file. */
export function written(documents) {
  const folder = createTempDirectory();
  return documents.map((document, index) => {
    writeFileSync(join(folder, String(index)), document.bytes());
    return join(folder, String(index));
  });
}

/** The statements whose effect on `original` differs from the edited document beside them, as `script` sees it. */
export function mismatches(program, script, original, cases) {
  const files = written([original, ...Object.values(cases)]);
  const input = JSON.stringify([files[0], Object.keys(cases).map((statement, index) => [files[index + 1], statement])]);
  return execFileSync(program, [script, 'check'], { input, encoding: 'utf8' }).split(/\r?\n/).filter(Boolean);
}
