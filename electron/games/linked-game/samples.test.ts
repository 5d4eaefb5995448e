import { join } from 'node:path';
import { expect, test } from 'vitest';
import { toPointer } from '../../../shared/values/pointer.ts';
import { samples, tempCopy } from '../../../testing/directories.ts';
import { readDocument } from '../editing/slot-document.ts';
import { previewDirectory } from './index.ts';
import { edit, readFiles, listSlotIds, link, readValue } from './testing/games.ts';

/** The first number or text in a value. */
function editable(node, path = []) {
  if (node.kind === 'leaf')
    return ['integer', 'number', 'text'].includes(node.type.input) ? toPointer(path) : undefined;
  for (let index = 0; index < node.size; index++) {
    const found = editable(node.at(index), [...path, node.keyAt(index)]);
    if (found) return found;
  }
}

test.each([
  ['json', 'files'],
  ['es3', 'files', { password: 'ADFT4rq4rFQR' }],
  ['nrbf', 'files'],
  ['shifted', 'files', { shift: 5 }],
  ['block-world', 'block-worlds'],
  ['unity-slots', 'unity-slots'],
  ['rpgmaker-mv/ggj2022', 'rpg-maker'],
  ['rpgmaker-mv/wulala', 'rpg-maker'],
  ['rpgmaker-mz/quiteweird', 'rpg-maker'],
  ['rpgmaker-mz/lpc-starter', 'rpg-maker'],
])(
  'each slot of %s is edited, then restored to the original bytes',
  { tags: 'real-saves' },
  async (name, layout, options) => {
    const preview = await previewDirectory(tempCopy(join(samples, name)), options);
    expect(preview.layout).toBe(layout);
    const { game, folder } = await link(preview.folder, options);
    const original = readFiles(folder, { times: true });
    for (const id of await listSlotIds(game)) {
      const pointer = editable((await readDocument(game, id)).root);
      expect(await edit(game, id, pointer, '77')).toEqual({ version: 2 });
      expect(await readValue(game, id, pointer)).toMatch(/^77/);
      await game.restore(id, 1);
    }
    expect(readFiles(folder, { times: true })).toEqual(original);
    expect(await game.snapshot()).toEqual([]);
  },
);
