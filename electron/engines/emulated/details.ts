// The name and the picture that a console or an emulator stores in a save.
import { unzipSync } from 'fflate';
import { readDuckStationScreenshot } from '../../formats/consoles/duckstation-state.ts';
import { readIconSysIconName, readIconSysTitle } from '../../formats/consoles/icon-sys.ts';
import {
  decodeGciComment,
  readGciHeader,
  readGciImage,
  readWiiImage,
  readWiiTitle,
} from '../../formats/consoles/nintendo.ts';
import { readParamSfo } from '../../formats/consoles/param-sfo.ts';
import { getPs1SaveData, readPs1Icon, readPs1Title } from '../../formats/consoles/ps1-card.ts';
import { renderPs2Icon } from '../../formats/consoles/ps2-icon.ts';
import type { FoundSlot, Layout } from '../layout.ts';
import type { ListedFile } from '../listing.ts';
import type { SaveReader } from '../save-reader.ts';
import { PICTURE_PATTERN } from './file-names.ts';

const MAX_FILE_SIZE = 128 * 1024 ** 2;
const MAX_SCREENSHOT_SIZE = 16 * 1024 ** 2;
const PNG_SIGNATURE = Buffer.from('89504e47', 'hex');

/** The first whose pattern matches a file of the slot is used. */
type Readers<Result> = [pathPattern: RegExp, read: Reader<Result>][];
type Reader<Result> = (
  bytes: Buffer,
  reader: SaveReader,
  slot: FoundSlot,
) => Result | undefined | Promise<Result | undefined>;

function readGciName(bytes: Buffer): string | undefined {
  const header = readGciHeader(bytes, bytes.length);
  return header && decodeGciComment(bytes.subarray(header.commentOffset), header.gameCode).filter(Boolean).join(' · ');
}

function readSfoName(bytes: Buffer): string | undefined {
  const values = readParamSfo(bytes);
  return values.get('SAVEDATA_TITLE') || values.get('SUB_TITLE') || values.get('TITLE');
}

function readPcsx2Screenshot(bytes: Buffer): Uint8Array | undefined {
  const files = unzipSync(bytes, {
    filter: ({ name, originalSize }) => name === 'Screenshot.png' && originalSize <= MAX_SCREENSHOT_SIZE,
  });
  return files['Screenshot.png'];
}

async function readPs2Icon(iconSys: Buffer, reader: SaveReader, { files }: FoundSlot) {
  const file = files.get(readIconSysIconName(iconSys));
  return file && renderPs2Icon(await readFile(reader, file));
}

/** An mGBA state is a PNG with the machine's state in chunks of its own, unless screenshots are turned off. */
const readMgbaScreenshot = (bytes: Buffer) => (bytes.subarray(0, 4).equals(PNG_SIGNATURE) ? bytes : undefined);

const NAME_READERS: Readers<string> = [
  [/\/PARAM\.SFO$/i, readSfoName],
  [/\/icon\.sys$/i, (bytes) => readIconSysTitle(bytes).join(' ')],
  [/\/data\/banner\.bin$/i, readWiiTitle],
  [/\.gci$/i, readGciName],
  [/\.mcs$/i, (bytes) => readPs1Title(getPs1SaveData(bytes))],
];

const IMAGE_READERS: Readers<Uint8Array> = [
  [/(^|\/)ICON0\.PNG$/i, (bytes) => bytes],
  [/(^|\/)banner\.bin$/i, readWiiImage],
  [/(^|\/)icon\.sys$/i, readPs2Icon],
  [/\.gci$/i, readGciImage],
  [/\.mcs$/i, (bytes) => readPs1Icon(getPs1SaveData(bytes))],
  [/\.p2s$/i, readPcsx2Screenshot],
  [/\.ss\d$/i, readMgbaScreenshot],
  [/(^|:)([A-Z]{4}-[\dA-F]+|savestate)_(\d+|resume)\.sav$/, readDuckStationScreenshot],
  [PICTURE_PATTERN, (bytes) => bytes],
];

function findReader<Result>(readers: Readers<Result>, reader: SaveReader, slot: FoundSlot) {
  const files = [...slot.files.values()].filter(({ size }) => size <= MAX_FILE_SIZE);
  for (const [pattern, read] of readers) {
    const file = files.find(({ path }) => pattern.test(path));
    if (file) return { file, read: () => readFile(reader, file).then((bytes) => read(bytes, reader, slot)) };
  }
  return undefined;
}

async function readFile(reader: SaveReader, file: ListedFile): Promise<Buffer> {
  const bytes = await reader.read(file);
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

export const describeSave: NonNullable<Layout['describe']> = async (reader, slot) => {
  const found = findReader(NAME_READERS, reader, slot);
  return found && { name: await reader.fact(found.file, 'console-name', found.read) };
};

/** A picture that cannot be decoded is absent, and the save itself is judged elsewhere. */
export const findPicture: NonNullable<Layout['thumbnail']> = (reader, slot) => {
  const found = findReader(IMAGE_READERS, reader, slot);
  return found && (() => found.read().catch(() => undefined));
};
