import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTempDirectory } from '../testing/directories.ts';
import { withLocation, hasCode, SlotkeeperError, toProblem } from './errors.ts';
import { matchText } from '../testing/texts.ts';

const damaged = new SlotkeeperError('damaged', { en: 'It is damaged.', zh: '已损坏。' });

test('an error crosses threads as plain data, in both languages', () => {
  expect(damaged.message).toBe('It is damaged.');
  expect(structuredClone(toProblem(damaged))).toEqual({ code: 'damaged', text: damaged.text });
});

test("the system's errors are explained, and keep the file's name", async () => {
  const { code, text } = toProblem(await readFile(join(createTempDirectory(), 'slot.sav')).catch((error) => error));
  expect(code).toBe('ENOENT');
  expect(text).toEqual(matchText(/does not exist.*slot\.sav/));
  expect(text).toEqual(matchText(/不存在.*slot\.sav/, 'zh'));
});

test('an abort is a cancellation, and anything else is unexpected', () => {
  expect(toProblem(AbortSignal.abort().reason).code).toBe('cancelled');
  expect(toProblem('oops')).toEqual({ code: 'unexpected', text: matchText('意外错误：oops', 'zh') });
});

test('an error led by its place keeps its code and its cause', () => {
  const error = withLocation('slot.sav', damaged);
  expect(error).toMatchObject({ message: 'slot.sav: It is damaged.', cause: damaged });
  expect(error.text.zh).toBe('slot.sav：已损坏。');
  expect([hasCode(error, 'stale', 'damaged'), hasCode(error, 'stale'), hasCode(null, 'stale')]).toEqual([
    true,
    false,
    false,
  ]);
});
