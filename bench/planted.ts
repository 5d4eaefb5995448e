// A player's computer, made up from the real manifest or, without ../shared, from one like it.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { dump } from 'js-yaml';
import { hasSampleManifest, plantGames, readSampleManifest } from '../electron/discovery/testing/plant.ts';
import { createScratchDirectory } from './measure.ts';

const madeUp = (_, id) => [
  `Game ${id}`,
  { files: { [`<winAppData>/Game ${id}/*.sav`]: {}, [`<xdgData>/Game ${id}/saves`]: {} }, steam: { id: id + 1 } },
];

const games = hasSampleManifest ? readSampleManifest() : Object.fromEntries(Array.from({ length: 18_000 }, madeUp));

function written(entries) {
  const file = join(createScratchDirectory(), 'manifest.yaml');
  writeFileSync(file, dump(entries, { noRefs: true, lineWidth: -1 }));
  return file;
}

export const manifest = written(games);

/** The same games among 53,000 titles and some 18 MB, with the fields that the sample lacks. */
export function manifestOfRealSize() {
  const more = Array.from({ length: 53_000 - Object.keys(games).length }, (_, n) => [
    `Title ${n}`,
    { steam: { id: 9e6 + n } },
  ]);
  const filled = [...Object.entries(games), ...more].map(([title, game]) => [
    title,
    {
      ...game,
      cloud: { steam: true },
      installDir: { [title]: {} },
      launch: {
        [`<base>/${title}.exe`]: [{ when: [{ bit: 64, os: 'windows', store: 'steam' }] }],
        '<base>/start.sh': [{ when: [{ os: 'linux' }] }],
      },
    },
  ]);
  return written(Object.fromEntries(filled));
}

export function plantedComputer(count) {
  const home = createScratchDirectory();
  return { home, own: createScratchDirectory(), planted: plantGames(home, games, count) };
}
