import { median } from '../measure.ts';

/** The target for work on one game. */
const MAX_RATIO = 1.5;

export function printHeading(title, { small, large }) {
  console.log(`\n### ${title}: ${large.description}, beside ${small.description}\n`);
  console.log('| Work | Small, CPU | Large, CPU | Ratio | Large, elapsed | Target |\n|---|---|---|---|---|---|');
}

/** `samples` has a list of `{ cpu, elapsed }`, in milliseconds, for each library. */
export function printRow(label, samples, isLibraryWide) {
  const getMedian = (size, clock) => Math.round(median(samples[size].map((sample) => sample[clock])));
  const [small, large, elapsed] = [getMedian('small', 'cpu'), getMedian('large', 'cpu'), getMedian('large', 'elapsed')];
  const ratio = large / small;
  const target = isLibraryWide ? '' : `≤ ${MAX_RATIO}×: ${ratio <= MAX_RATIO ? 'met' : '**missed**'}`;
  console.log(`| ${label} | ${small} ms | ${large} ms | ${ratio.toFixed(2)}× | ${elapsed} ms | ${target} |`);
}
