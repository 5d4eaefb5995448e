import { readFileSync } from 'node:fs';
import { median, time } from '../measure.ts';

/** Each round holds figures by name. */
export function getMedians(rounds) {
  return Object.fromEntries(Object.keys(rounds[0]).map((name) => [name, median(rounds.map((round) => round[name]))]));
}

export async function medians(runs, round) {
  const rounds = [];
  for (let run = 0; run < runs; run++) rounds.push(await round(run));
  return getMedians(rounds);
}

/** Decodes and parses a file that is already in memory, with the garbage of the run before out of the way. */
export function timeJsonParse(file) {
  const bytes = readFileSync(file);
  globalThis.gc();
  return time(() => JSON.parse(bytes.toString()));
}
