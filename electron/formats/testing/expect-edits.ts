import { expect } from 'vitest';
import { getDocumentText } from './editing.ts';

/** Checks that each edited document's text is that of `original` with one replacement. */
export function expectTexts(original, cases) {
  const before = getDocumentText(original);
  for (const [, from] of cases) expect(before).toContain(from);
  expect(cases.map(([edited]) => getDocumentText(edited))).toEqual(
    cases.map(([, from, to]) => before.replace(from, () => to)),
  );
}

/** The same for what another program prints of each file, in `printed` after the original's. */
export function expectPrinted(printed, cases) {
  const [before, ...after] = printed;
  expect(after).toEqual(cases.map(([, from, to]) => before.replace(from, () => to)));
  expect(after).not.toContain(before);
}
