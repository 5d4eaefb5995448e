// What the layouts that read a slot's name and play time from the save share.
import type { Node } from '../../shared/values/node.ts';
import type { ListedFile } from './listing.ts';
import type { SaveReader } from './save-reader.ts';
import { readText } from './index-file.ts';
import type { Description } from './layout.ts';

/** Listing the slots must stay quick. */
const LARGEST = 8 * 1024 * 1024;

/** NaN where there is none. */
export function readNumber(node: Node | undefined, ...path: string[]): number {
  return Number.parseFloat(readText(node, ...path) ?? '');
}

/** Of a clock such as `01:02:03`. */
export function parseClockSeconds(clock = ''): number | undefined {
  const parts = /^(\d+):(\d\d):(\d\d)$/.exec(clock)?.slice(1);
  return parts?.reduce((seconds, part) => seconds * 60 + Number(part), 0);
}

/** Reads the file once for each change of it. */
export async function describeFrom(
  folder: SaveReader,
  file: ListedFile | undefined,
  read: (root: Node) => Description,
): Promise<Description | undefined> {
  if (!file || file.size > LARGEST) return undefined;
  return folder.fact(file, 'description', async () => read((await folder.open(file)).root));
}
