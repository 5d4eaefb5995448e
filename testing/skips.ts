// A reporter for Vitest and Playwright that fails a run on Linux in which a test was skipped without a known reason.
import { hasSamples } from './samples.ts';

/** `npm run test:windows` runs these. */
const ONLY_ON_WINDOWS = [/the real registry/, /\bon Windows\b/];

function isExpected(name, tags) {
  if (ONLY_ON_WINDOWS.some((pattern) => pattern.test(name))) return true;
  return !hasSamples && tags.includes('real-saves');
}

export default class UnexpectedSkips {
  #found = [];

  #note(file, name, tags = []) {
    if (!isExpected(name, tags)) this.#found.push(`  ${file}: ${name}`);
  }

  #report() {
    if (this.#found.length > 0) console.error(`These tests were skipped unexpectedly:\n${this.#found.join('\n')}`);
    return this.#found.length > 0;
  }

  /** Vitest. */
  onTestRunEnd(modules) {
    for (const { moduleId, children } of modules) {
      for (const test of children.allTests('skipped')) this.#note(moduleId, test.fullName, test.tags);
    }
    if (this.#report()) process.exitCode = 1;
  }

  /** Playwright. */
  onTestEnd(test, { status }) {
    if (status === 'skipped') this.#note(test.location.file, test.title);
  }

  onEnd() {
    return this.#report() ? { status: 'failed' } : undefined;
  }
}
