// RPG Maker MV and MZ name their ids in the game's `data/` folder, and lay their saves out alike.
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { createLeaf } from '../../../shared/values/leaf.ts';
import { toPath } from '../../../shared/values/pointer.ts';
import { FINITE } from '../../formats/json/leaf.ts';
import type { EngineNames } from '../engine.ts';
import { readText } from '../index-file.ts';
import { readLists, type Kind } from './database.ts';
import { createLabels, createRules, type Edition } from './rules.ts';

const edition: Edition = {
  patternOf: (pointer) => ['*', ...toPath(pointer)],
  zero: createLeaf(FINITE, '0'),
  kindOf: (item) => `${readText(item, '_dataClass')}s` as Kind,
  ids: [['/party/_actors/*', 'actors']],
};

const words = z.array(z.string().nullable());
const systemSchema = z.object({ switches: words, variables: words });
const recordsSchema = z.array(z.object({ name: z.string() }).nullable());

function namesIn(bytes: Uint8Array, kind: Kind): string[] {
  const json: unknown = JSON.parse(new TextDecoder().decode(bytes));
  if (kind === 'switches' || kind === 'variables') return systemSchema.parse(json)[kind].map((name) => name ?? '');
  return recordsSchema.parse(json).map((record) => record?.name ?? '');
}

export async function rpgMakerNames(saves: string): Promise<EngineNames> {
  // Some MV games keep `save/` beside `www/` and not in it.
  const placesOf = (file: string) => ['', 'www'].map((place) => join(dirname(saves), place, 'data', `${file}.json`));
  const { lists, problem } = await readLists({ placesOf, namesIn });
  return { rules: createRules(edition, lists), labels: createLabels(edition), problem };
}
