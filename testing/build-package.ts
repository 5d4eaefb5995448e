import { execFileSync } from 'node:child_process';
import { copyFileSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';

const cwd = resolve(import.meta.dirname, '..');

/** Builds the package as it is published, without its declarations. Returns its `lib` directory. */
export function buildPackage(outputDirectory) {
  const libDirectory = join(outputDirectory, 'lib');
  copyFileSync(join(cwd, 'package.json'), join(outputDirectory, 'package.json'));
  symlinkSync(join(cwd, 'node_modules'), join(outputDirectory, 'node_modules'), 'junction');
  const options = ['-p', 'tsconfig.lib.json', '--noCheck', '--declaration', 'false', '--outDir', libDirectory];
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', ...options], { cwd });
  execFileSync(process.execPath, ['--import', 'tsx', 'scripts/bundle-command.ts', libDirectory], { cwd });
  return libDirectory;
}
