import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createTempDirectory } from './directories.ts';
import { project, tsc, typeErrors } from './typescript.ts';

const pages = ['.', 'docs'].flatMap((folder) =>
  readdirSync(join(project, folder))
    .filter((name) => name.endsWith('.md'))
    .map((name) => join(folder, name)),
);

const blocks = pages.flatMap((page) => {
  const text = readFileSync(join(project, page), 'utf8');
  return [...text.matchAll(/^ *```(?:ts|typescript)\n([^]*?)^ *```$/gm)].map(({ 1: code, index }) => {
    const line = text.slice(0, index).split('\n').length;
    // The empty lines make an error's line number that of the page.
    return { page, line, name: `${basename(page, '.md')}-${line}`, code: '\n'.repeat(line) + code };
  });
});

let game;
let compilerSays;

beforeAll(() => {
  game = mkdtempSync(join(tmpdir(), 'slotkeeper-docs-'));
  const installed = join(game, 'node_modules/slotkeeper');
  mkdirSync(installed, { recursive: true });
  cpSync(join(project, 'package.json'), join(installed, 'package.json'));
  symlinkSync(join(project, 'node_modules'), join(installed, 'node_modules'), 'junction');
  expect(tsc(project, '-p', 'tsconfig.lib.json', '--outDir', join(installed, 'lib'))).toBe('');

  for (const { name, code } of blocks) writeFileSync(join(game, `${name}.mts`), code);
  const files = blocks.map(({ name }) => `${name}.mts`);
  compilerSays = typeErrors(game, files, { noEmit: false, skipLibCheck: true });
}, 120_000);

afterAll(() => rmSync(game, { recursive: true, force: true }));

test("the manual's examples compile under strict settings", () => {
  expect(blocks.length).toBeGreaterThan(0);
  expect(compilerSays).toBe('');
});

test.each(blocks)('the example at $page:$line runs in an empty folder', async ({ name }) => {
  const program = join(game, `${name}.mjs`);
  const { stderr } = await promisify(execFile)(process.execPath, [program], {
    cwd: createTempDirectory(),
    timeout: 30_000,
  });
  expect(stderr).toBe('');
});
