import { msg } from '../../../shared/messages/text.ts';
import { TEMPLATE } from '../../../shared/model.ts';
import type { ListedFile } from '../listing.ts';
import type { SaveReader } from '../save-reader.ts';
import type { Layout } from '../layout.ts';
import { fileSlot } from '../slot-names.ts';
import { worldThumbnail } from './thumbnail.ts';

export const BLOCK_WORLD = 'block-world';
const WORLD = /^test\d+\.txt$/i;
const TEMPLATE_FILE = /^template\.txt$/i;
const FIRST_WORLD = 'test0.txt';

async function holdsWorld(folder: SaveReader, files: readonly ListedFile[]): Promise<boolean> {
  for (const file of files.toSorted((a, b) => a.size - b.size)) {
    if ((await folder.inspect(file)).id === BLOCK_WORLD) return true;
  }
  return false;
}

/** `test<N>.txt` for each slot, and `template.txt` for a new world. */
export const worldFiles: Layout = {
  name: 'block-worlds',
  title: msg('Block worlds'),
  async find(folder, files, known) {
    const worlds = files.filter(({ path }) => WORLD.test(path));
    const template = files.filter(({ path }) => TEMPLATE_FILE.test(path)).slice(0, 1);
    if (known.length === 0 && !(await holdsWorld(folder, [...template, ...worlds]))) return { slots: [] };
    return { slots: [...worlds.map((file) => fileSlot(file)), ...template.map((file) => fileSlot(file, TEMPLATE))] };
  },
  pathOf: (_, id, object) =>
    (id === TEMPLATE ? TEMPLATE_FILE.test(object) : WORLD.test(id) && object === id) ? object : undefined,
  objectOf: (id) => id,
  async newIds(_, like) {
    return (function* () {
      if (WORLD.test(like)) yield like;
      for (let number = 0; ; number++) yield `test${number}.txt`;
    })();
  },
  adopt: (name, { chain }) => (chain?.at(-1) !== BLOCK_WORLD ? undefined : WORLD.test(name) ? name : FIRST_WORLD),
  thumbnail(folder, { files }) {
    const [file] = files.values();
    if (!file) return undefined;
    return () =>
      folder.fact(file, 'thumbnail', async () => {
        const { chain, root } = await folder.open(file);
        return chain?.at(-1) === BLOCK_WORLD ? worldThumbnail(root) : undefined;
      });
  },
};
