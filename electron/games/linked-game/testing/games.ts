import { randomBytes } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { parseLeaf } from '../../../../shared/values/leaf.ts';
import { getNode, toPath } from '../../../../shared/values/pointer.ts';
import { tempCopy, createTempDirectory } from '../../../../testing/directories.ts';
import { encryptLike } from '../../../wrappers/easy-save-aes.ts';
import { packLz, unpackLz } from '../../../wrappers/lz-codec.ts';
import { Draft } from '../../editing/draft.ts';
import { openLinkedGame } from '../index.ts';

export const LONG_AGO = Date.UTC(2024, 2, 5, 10, 0, 0, 123);

/** Writes files as a game would have, at `time`. */
export function writeFiles(folder, files, time = LONG_AGO) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
    utimesSync(join(folder, path), new Date(time), new Date(time));
  }
  return folder;
}

export const createDirectoryWith = (files) => writeFiles(createTempDirectory(), files);

/** Each file's bytes, and with `times` its time, by its path. */
export function readFiles(folder, { times = false } = {}) {
  const paths = readdirSync(folder, { recursive: true }).filter((path) => statSync(join(folder, path)).isFile());
  const describe = (file) => readFileSync(file, 'latin1') + (times ? ` at ${Math.round(statSync(file).mtimeMs)}` : '');
  return Object.fromEntries(paths.map((path) => [path.replaceAll('\\', '/'), describe(join(folder, path))]));
}

/** Opens a folder without a snapshot. `reopen` stands for the next start, or for another program. */
export async function open(folder, options) {
  const historyRoot = join(createTempDirectory(), 'history');
  async function reopen(other = options) {
    const game = await openLinkedGame(folder, historyRoot, other);
    onTestFinished(() => game.close());
    return game;
  }
  const text = (path) => readFileSync(join(folder, path), 'utf8');
  return { game: await reopen(), folder, historyRoot, reopen, text };
}

export async function link(folder, options) {
  const linked = await open(folder, options);
  await linked.game.snapshot();
  return linked;
}

export function set(draft, pointer, text) {
  const path = toPath(pointer);
  draft.apply({ op: 'set', path, value: parseLeaf(getNode(draft.document.root, path).type, text) });
  return draft;
}

export const edit = async (game, slot, pointer, text) => set(await Draft.open(game, slot), pointer, text).save();

export async function readValue(game, slot, pointer, version) {
  return getNode((await Draft.open(game, slot, version)).document.root, toPath(pointer)).text;
}

export const listSlotIds = async (game) => (await game.listSlots()).map(({ id }) => id).sort();
export const findSlot = async (game, id) => (await game.listSlots()).find((slot) => slot.id === id);
export const listReasons = async (game, slot) => (await game.history(slot)).map(({ reason }) => reason);
export const newestFirst = async (game) =>
  (await game.listSlots()).sort((a, b) => b.updated - a.updated).map(({ id }) => id);

export const packMv = (value) => packLz(JSON.stringify(value)).toString('base64');
export const unpackMv = (text) => JSON.parse(unpackLz(Buffer.from(text, 'base64')).text);

export const mvSave = (gold) =>
  packMv({
    system: { _framesOnSave: 219_660 },
    actors: { _data: [null, { _characterName: 'Actor1', _characterIndex: 2, _faceName: 'Actor1', _faceIndex: 2 }] },
    party: { _gold: gold, _steps: 10, _actors: [1] },
  });

export const mvEntry = (timestamp, playtime) => ({ globalId: 'RPGMV', title: 'Lantern', playtime, timestamp });

export const mvFiles = () => ({
  'file1.rpgsave': mvSave(120),
  'file2.rpgsave': mvSave(40),
  'config.rpgsave': packMv({ bgmVolume: 80 }),
  'global.rpgsave': packMv([null, mvEntry(LONG_AGO - 9000, '01:02:03'), mvEntry(LONG_AGO - 5000, '00:10:00')]),
});

export const copyUnitySlots = () => tempCopy(join(import.meta.dirname, '../fixtures/unity-slots'));

export function easySave(values) {
  const entry = ([key, value]) => `\t"${key}" : {\r\n\t\t"__type" : "int",\r\n\t\t"value" : ${value}\r\n\t}`;
  return `{\r\n${Object.entries(values).map(entry).join(',\r\n')}\r\n}`;
}

export const encrypted = (text, password) => encryptLike(randomBytes(32), Buffer.from(text), password);

export function world(...ids) {
  const pose = (x) => `(${x}.0, 0.0, 0.0)%(0.0, 0.0, 0.0, 1.0)`;
  return [pose(0), ...ids.map((id, x) => `${id}%${pose(x)}`), ''].join('\n');
}

export const listIssues = async (game, kind?) =>
  (await game.checkHealth()).issues.filter((issue) => kind === undefined || issue.kind === kind);
