// `userdata/<account>/config/shortcuts.vdf`: the non-Steam games in a library, in Valve's binary key-value format.
import { SlotkeeperError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/text.ts';
import { listObjects, toOptionalString, type JsonObject, type LauncherGame } from './launcher-game.ts';

const TYPE = { map: 0, string: 1, int32: 2, float32: 3, uint64: 7, end: 8 };
const VALUE_BYTES = new Map([
  [TYPE.int32, 4],
  [TYPE.float32, 4],
  [TYPE.uint64, 8],
]);
const MAX_DEPTH = 16;

export interface Shortcut extends LauncherGame {
  /** Names its Proton prefix in `compatdata`. */
  appId?: number;
}

/** Keys are lower-cased, since Steam and the tools that write this file differ in case. */
function parseBinaryVdf(bytes: Buffer): JsonObject {
  let offset = 0;
  const createSyntaxError = () =>
    new SlotkeeperError(
      'damaged',
      msg('The list of shortcuts is cut short or malformed at byte {offset}.', { offset }),
    );
  function readString(): string {
    const end = bytes.indexOf(0, offset);
    if (end < 0) throw createSyntaxError();
    const text = bytes.toString('utf8', offset, end);
    offset = end + 1;
    return text;
  }
  function readValue(type: number, depth: number): unknown {
    if (type === TYPE.map && depth < MAX_DEPTH) return readMap(depth + 1);
    if (type === TYPE.string) return readString();
    const length = VALUE_BYTES.get(type) ?? Infinity;
    if (offset + length > bytes.length) throw createSyntaxError();
    offset += length;
    return type === TYPE.int32 ? bytes.readUInt32LE(offset - length) : undefined;
  }
  function readMap(depth: number): JsonObject {
    const entries: [string, unknown][] = [];
    while (depth > 0 || offset < bytes.length) {
      const type = bytes[offset];
      if (type === undefined) throw createSyntaxError();
      offset++;
      if (type === TYPE.end) break;
      const key = readString().toLowerCase();
      entries.push([key, readValue(type, depth)]);
    }
    return Object.fromEntries(entries);
  }
  return readMap(0);
}

/** Arguments may follow a quoted executable. */
function unquotePath(value: unknown): string | undefined {
  return toOptionalString(value)?.replace(/^"([^"]*)".*$/s, '$1');
}

export function parseShortcuts(bytes: Buffer): Shortcut[] {
  return listObjects(parseBinaryVdf(bytes).shortcuts).map((entry) => ({
    appId: typeof entry.appid === 'number' ? entry.appid : undefined,
    title: toOptionalString(entry.appname),
    installDirectory: unquotePath(entry.startdir),
    executable: unquotePath(entry.exe),
  }));
}
