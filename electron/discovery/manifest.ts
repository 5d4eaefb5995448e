// Reads a manifest in Ludusavi's format: https://github.com/mtkennerly/ludusavi-manifest
import { gunzipSync } from 'node:zlib';
import { CORE_SCHEMA, load } from 'js-yaml';
import { SlotkeeperError } from '../../shared/errors.ts';
import { msg, type Text } from '../../shared/messages/text.ts';
import { MAX_MANIFEST_BYTES, type ManifestGame } from './manifest-index.ts';
import { ACCOUNT, keyOfName, keyOfPath, toManifestPath } from './manifest-path.ts';
import { listGameKeys, listIndexKeys, toManifestKey } from './registry-keys.ts';

/** YAML's aliases let a small file repeat a long list many times. The real one has under 200,000 in all. */
const MAX_ITEMS = 2_000_000;

/** The ids below `wgs` are those of the path's author, and a container loads only with its account's index. */
const GAME_PASS_CONTAINER = /(?<=\/SystemAppData\/wgs\/).+/i;

type Mapping = Record<string, unknown>;

const mapping = (value: unknown) =>
  (value && typeof value === 'object' && !Array.isArray(value) ? value : {}) as Mapping;

function refusal(reason: Text | string | undefined, cause?: unknown): SlotkeeperError {
  const text = msg("This is no list of games in Ludusavi's format: {reason}.", { reason });
  return new SlotkeeperError('bad-manifest', text, { cause });
}

function parse(bytes: Buffer): Mapping {
  try {
    const plain = bytes[0] === 0x1f ? gunzipSync(bytes, { maxOutputLength: MAX_MANIFEST_BYTES }) : bytes;
    // With `json`, a title that stands twice is no error.
    return mapping(load(plain.toString(), { schema: CORE_SCHEMA, json: true }));
  } catch (cause) {
    const [reason] = (cause as Error).message.split('\n');
    throw refusal(reason, cause);
  }
}

/** Each game, with the keys that lead to it. Unknown fields are passed over, as the format asks. */
export function readManifest(bytes: Buffer): Map<ManifestGame, string[]> {
  const games = new Map<ManifestGame, string[]>();
  const byTitle = new Map<string, string[]>();
  const entries = Object.entries(parse(bytes)).map(([title, entry]) => [title, mapping(entry)] as const);
  let items = 0;
  function counted<Item>(list: Item[]): Item[] {
    items += list.length;
    if (items > MAX_ITEMS) throw refusal(msg('it has too many entries'));
    return list;
  }
  const listOf = (value: unknown): unknown[] => counted(Array.isArray(value) ? value : []);
  const idsOf = (id: unknown, more: unknown) => [id, ...listOf(more)].filter(Number.isSafeInteger) as number[];
  function onlySettings(details: unknown): boolean {
    const tags = listOf(mapping(details).tags);
    return tags.includes('config') && !tags.includes('save');
  }

  for (const [title, entry] of entries) {
    if (entry.alias !== undefined || !title.trim()) continue;
    const folders = counted(Object.keys(mapping(entry.installDir)));
    const steam = idsOf(mapping(entry.steam).id, mapping(entry.id).steamExtra);
    const gog = idsOf(mapping(entry.gog).id, mapping(entry.id).gogExtra);
    const game: ManifestGame = { title, saves: [], steam: steam[0] };
    const keys = [...[title, ...folders].map(keyOfName), ...steam.map((id) => `steam:${id}`)];
    keys.push(...gog.map((id) => `gog:${id}`));
    const { lutris } = mapping(entry.id);
    if (typeof lutris === 'string') keys.push(`lutris:${lutris}`);
    for (const [written, details] of counted(Object.entries(mapping(entry.files)))) {
      const path = toManifestPath(written.replace(GAME_PASS_CONTAINER, ACCOUNT), {
        game: folders[0] ?? title,
        id: steam[0] ?? gog[0],
      });
      if (!path) continue;
      (onlySettings(details) ? (game.settings ??= []) : game.saves).push(path);
      const key = keyOfPath(path);
      if (key) keys.push(key);
    }
    for (const [written, details] of counted(Object.entries(mapping(entry.registry)))) {
      const keyPath = toManifestKey(written);
      if (!keyPath) continue;
      (onlySettings(details) ? (game.registrySettings ??= []) : (game.registrySaves ??= [])).push(keyPath);
      keys.push(...listIndexKeys(keyPath));
    }
    if (game.saves.length === 0 && !game.settings && listGameKeys(game).length === 0 && game.steam === undefined)
      continue;
    games.set(game, keys);
    byTitle.set(title, keys);
  }
  for (const [title, { alias }] of entries) if (typeof alias === 'string') byTitle.get(alias)?.push(keyOfName(title));
  if (games.size === 0) throw refusal(msg('it names no place where a game saves'));
  return games;
}
