// A PlayStation memory card is 16 blocks. The first is the directory: a header frame, then a frame for each other block.
// A save is a chain of blocks. Outside the card it is an MCS file: its first frame, followed by its blocks.
import { SlotkeeperError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/text.ts';
import { encodePng, getChannel } from './image.ts';
import { decodeField } from './text.ts';

const FRAME_SIZE = 128;
export const PS1_BLOCK_SIZE = 8192;
export const PS1_CARD_SIZE = 16 * PS1_BLOCK_SIZE;
export const PS1_DIRECTORY_SIZE = 16 * FRAME_SIZE;
export const PS1_TITLE_END = 68;
const DATA_BLOCKS = Array.from({ length: 15 }, (_, index) => index + 1);
/** A frame's first byte. 0xA1 to 0xA3 mark the blocks of a deleted save, which are free too. */
const STATE = { first: 0x51, middle: 0x52, last: 0x53, free: 0xa0 };
const NEXT_OFFSET = 8;
const NO_NEXT = 0xffff;

export interface Ps1Save {
  /** A file name that is valid on every system. */
  name: string;
  bytes: Uint8Array;
}

const getFrame = (card: Buffer, block: number) => card.subarray(block * FRAME_SIZE, (block + 1) * FRAME_SIZE);
const getBlock = (card: Buffer, block: number) => card.subarray(block * PS1_BLOCK_SIZE, (block + 1) * PS1_BLOCK_SIZE);
const getState = (card: Buffer, block: number) => card.readUInt8(block * FRAME_SIZE);
const getSaveName = (frame: Buffer) => frame.toString('latin1', 10, 30).split('\0')[0] ?? '';

function escapeName(name: string): string {
  return name.replaceAll(/[^\w-]/g, (character) => `%${Buffer.from(character, 'latin1').toString('hex')}`);
}

/** Of a save's name on a PlayStation or PlayStation 2 card, such as `BASLUS-00594GAME`. PocketStation has `P` for `-`. */
export function parseSerial(saveName: string): string | undefined {
  const match = /^B[A-Z]([A-Z]{4})[-P_](\d{5})/.exec(saveName);
  return match ? `${match[1]}-${match[2]}` : undefined;
}

function getTitleId(frame: Buffer): string {
  return parseSerial(getSaveName(frame)) ?? (escapeName(getSaveName(frame)) || 'unnamed');
}

function setNextBlock(frame: Buffer, block: number | undefined): void {
  frame.writeUInt16LE(block === undefined ? NO_NEXT : block - 1, NEXT_OFFSET);
  frame[FRAME_SIZE - 1] = frame.subarray(0, -1).reduce((checksum, byte) => checksum ^ byte, 0);
}

function resetFrame(frame: Buffer, state: number, nextBlock?: number): void {
  frame.fill(0).writeUInt8(state);
  setNextBlock(frame, nextBlock);
}

export function formatPs1Card(): Buffer {
  const card = Buffer.alloc(PS1_CARD_SIZE);
  card.write('MC', 'latin1');
  card[FRAME_SIZE - 1] = 0x4d ^ 0x43;
  for (const block of DATA_BLOCKS) resetFrame(getFrame(card, block), STATE.free);
  // Frames 16 to 35 list broken sectors, and frame 63 repeats the header.
  for (let index = 16; index < 36; index++) setNextBlock(getFrame(card, index).fill(0xff, 0, 4), undefined);
  getFrame(card, 0).copy(getFrame(card, 63));
  return card;
}

export function isPs1Card(directory: Buffer, fileSize: number): boolean {
  return fileSize === PS1_CARD_SIZE && directory.toString('latin1', 0, 2) === 'MC';
}

/** The first block of each save. `directory` is at least the first `PS1_DIRECTORY_SIZE` bytes of a card. */
export function listPs1Directory(directory: Buffer): { titleId: string; block: number }[] {
  const firstBlocks = DATA_BLOCKS.filter((block) => getState(directory, block) === STATE.first);
  return firstBlocks.map((block) => ({ titleId: getTitleId(getFrame(directory, block)), block }));
}

/** A chain that loops or leaves the card ends at that link, and is not `isComplete`. */
function followChain(card: Buffer, firstBlock: number): { blocks: number[]; isComplete: boolean } {
  const blocks = [firstBlock];
  for (let block = firstBlock; ; blocks.push(block)) {
    const next = getFrame(card, block).readUInt16LE(NEXT_OFFSET);
    if (next === NO_NEXT) return { blocks, isComplete: true };
    block = next + 1;
    if (!DATA_BLOCKS.includes(block) || blocks.includes(block)) return { blocks, isComplete: false };
  }
}

function listChains(card: Buffer) {
  if (!isPs1Card(card, card.length)) {
    throw new SlotkeeperError(
      'damaged',
      msg(
        'This is not a PlayStation memory card of 131,072 bytes that starts with "MC". To rebuild it from history, move it away and restore each title.',
      ),
    );
  }
  const nameCounts = new Map<string, number>();
  return listPs1Directory(card).map(({ titleId, block }) => {
    const stem = escapeName(getSaveName(getFrame(card, block))) || titleId;
    const count = (nameCounts.get(stem.toLowerCase()) ?? 0) + 1;
    nameCounts.set(stem.toLowerCase(), count);
    return { titleId, block, name: `${stem}${count > 1 ? `~${count}` : ''}.mcs`, ...followChain(card, block) };
  });
}

function readChain(card: Buffer, { block, blocks }: { block: number; blocks: number[] }): Buffer {
  const bytes = Buffer.concat([getFrame(card, block), ...blocks.map((index) => getBlock(card, index))]);
  setNextBlock(getFrame(bytes, 0), undefined);
  return bytes;
}

/** The saves of `titleId`, whose bytes do not depend on the blocks that they occupy. */
export function listPs1Saves(card: Buffer, titleId: string): Ps1Save[] {
  const chains = listChains(card).filter((chain) => chain.titleId === titleId);
  return chains.map((chain) => {
    if (chain.isComplete) return { name: chain.name, bytes: readChain(card, chain) };
    throw new SlotkeeperError(
      'damaged',
      msg('The chain of blocks of {name} is broken after block {block}.', {
        name: chain.name,
        block: chain.blocks.at(-1) ?? chain.block,
      }),
    );
  });
}

function countBlocks({ name, bytes }: Ps1Save, titleId: string): number {
  const blockCount = (bytes.length - FRAME_SIZE) / PS1_BLOCK_SIZE;
  const frame = Buffer.from(bytes.subarray(0, FRAME_SIZE));
  if (DATA_BLOCKS.includes(blockCount) && frame[0] === STATE.first && getTitleId(frame) === titleId) return blockCount;
  throw new SlotkeeperError(
    'invalid-value',
    msg('{name} is not a PlayStation save of the title {titleId}.', {
      name,
      titleId,
    }),
  );
}

function writeChain(card: Buffer, blocks: number[], bytes: Uint8Array): void {
  for (const [index, block] of blocks.entries()) {
    const frame = getFrame(card, block);
    resetFrame(frame, index === blocks.length - 1 ? STATE.last : STATE.middle);
    if (index === 0) frame.set(bytes.subarray(0, FRAME_SIZE));
    setNextBlock(frame, blocks[index + 1]);
    const offset = FRAME_SIZE + index * PS1_BLOCK_SIZE;
    getBlock(card, block).set(bytes.subarray(offset, offset + PS1_BLOCK_SIZE));
  }
}

/** A copy of the card on which `titleId` has exactly `saves`. No frame or block of another title changes. */
export function replacePs1Saves(original: Buffer | undefined, titleId: string, saves: Ps1Save[]): Buffer {
  const card = original ? Buffer.from(original) : formatPs1Card();
  const chains = listChains(card);
  const isRetained = (chain: (typeof chains)[number]) =>
    chain.titleId !== titleId ||
    saves.some(({ name, bytes }) => name === chain.name && chain.isComplete && readChain(card, chain).equals(bytes));
  const retained = chains.filter(isRetained);
  const isReserved = (block: number) => retained.some(({ blocks }) => blocks.includes(block));
  const released = chains.flatMap(({ blocks }) => blocks).filter((block) => !isReserved(block));
  // The blocks of deleted saves come last, since a card manager can still undelete those.
  const unused = DATA_BLOCKS.filter((block) => getState(card, block) >> 4 === STATE.free >> 4 && !isReserved(block));
  const available = [...new Set([...released, ...unused.sort((a, b) => getState(card, a) - getState(card, b))])];
  const added = saves.filter(({ name }) => !retained.some((chain) => chain.titleId === titleId && chain.name === name));
  const requiredCount = added.reduce((sum, save) => sum + countBlocks(save, titleId), 0);
  if (requiredCount > available.length) {
    throw new SlotkeeperError(
      'card-full',
      msg(
        'The memory card has too few free blocks: {availableCount} of the {requiredCount} required. Delete a save of another title, then try again.',
        { availableCount: available.length, requiredCount },
      ),
    );
  }
  for (const block of released) resetFrame(getFrame(card, block), STATE.free);
  for (const save of added) writeChain(card, available.splice(0, countBlocks(save, titleId)), save.bytes);
  return card;
}

/** The blocks of an MCS file. */
export function getPs1SaveData(mcs: Buffer): Buffer {
  return mcs.subarray(FRAME_SIZE);
}

const hasSaveHeader = (data: Buffer) => data.toString('latin1', 0, 2).toUpperCase() === 'SC';

export function readPs1Title(data: Buffer): string | undefined {
  return hasSaveHeader(data) ? decodeField(data.subarray(4, PS1_TITLE_END), 'shift_jis') : undefined;
}

/** The first frame of the 16×16 icon as a PNG, enlarged so that scaling it does not blur it. */
export function readPs1Icon(data: Buffer): Uint8Array | undefined {
  if (!hasSaveHeader(data) || data.length < 2 * FRAME_SIZE) return undefined;
  const scale = 4;
  return encodePng(16 * scale, 16 * scale, (x, y) => {
    const pixelIndex = Math.floor(y / scale) * 16 + Math.floor(x / scale);
    const paletteIndex = (data.readUInt8(FRAME_SIZE + (pixelIndex >> 1)) >> (4 * (pixelIndex % 2))) & 15;
    const color = data.readUInt16LE(0x60 + 2 * paletteIndex);
    return [getChannel(color, 0, 5), getChannel(color, 5, 5), getChannel(color, 10, 5), color === 0 ? 0 : 255];
  });
}
