import { PICTURE } from '../../shared/link.ts';
import type { Layout } from './layout.ts';
import { getBaseName } from './paths.ts';

export const SCREENSHOT = /screen|thumb|preview|snapshot|icon|picture|image|cover/i;
const SHOWN = /\.(png|jpe?g|webp|bmp|gif)$/i;
const LARGEST = 8 * 1024 * 1024;

/** The picture that a game puts beside a save for its own load screen: any beside a file, and in a folder one that says so. */
export const screenshot: NonNullable<Layout['thumbnail']> = (folder, { files, folder: own }) => {
  const pictures = [...files].filter(([name]) => PICTURE.test(name) && name.lastIndexOf('/') <= 0);
  const named = pictures.find(([name]) => SCREENSHOT.test(getBaseName(name)));
  const file = (named ?? (own === undefined ? pictures[0] : undefined))?.[1];
  return file && SHOWN.test(file.path) && file.size <= LARGEST ? () => folder.read(file) : undefined;
};
