import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import type { Handlers } from '../../../shared/ipc/operation.ts';
import type { parameterOperations } from '../../../shared/ipc/parameters.ts';
import { isLocked } from '../../../shared/parameters.ts';
import { searchNodes } from '../../../shared/values/search.ts';
import type { ObjectDocument } from '../../../shared/values/node.ts';
import { openDocument } from '../../formats/index.ts';
import type { Game } from '../../games/game.ts';
import { previewDirectory } from '../../games/linked-game/index.ts';
import type { Context } from '../context.ts';

const MOST = { slots: 5, files: 20, lines: 12, characters: 200 };

interface File {
  name: string;
  bytes: Uint8Array;
}

/** A file that asks for a parameter, then one that is read with the game's own, then one that nothing reads. */
function need(document: ObjectDocument, name: string): number {
  const { unreadable } = openDocument(name, document.bytes());
  if (!unreadable) return 0;
  return isLocked(unreadable) || !document.unreadable ? 2 : 1;
}

async function fileOfGame(game: Game, preferred: string | undefined): Promise<File | undefined> {
  const slots =
    preferred === undefined ? (await game.listSlots()).slice(0, MOST.slots).map(({ id }) => id) : [preferred];
  let best: (File & { need: number }) | undefined;
  for (const slot of slots) {
    for (const [name, { open }] of [...(await game.read(slot)).objects].slice(0, MOST.files)) {
      const file = { name, bytes: open().bytes(), need: need(open(), name) };
      if (file.need === 2) return file;
      if (!best || file.need > best.need) best = file;
    }
  }
  return best;
}

async function fileOfFolder(folder: string): Promise<File | undefined> {
  const { needs } = await previewDirectory(folder, {});
  return needs && { name: basename(needs.file), bytes: await readFile(needs.file) };
}

export const parameterHandlers: Handlers<typeof parameterOperations, Context> = {
  async tryParameters({ file, game = '', preferredSlot, parameters }, context) {
    const tried = await (file ? fileOfFolder(file) : fileOfGame(await context.game(game), preferredSlot));
    if (!tried) return null;
    const document = openDocument(tried.name, tried.bytes, { ...parameters, password: context.passwordOf(game) });
    const { label: format, unreadable, root } = document;
    if (unreadable) return { format, lines: [], problem: { code: unreadable.code, text: unreadable.text } };
    const lines = searchNodes(document, '', { limit: MOST.lines }).map(({ path, node }) => {
      const text = node.kind === 'leaf' && !node.bytes ? node.text.slice(0, MOST.characters) : '…';
      return root.kind === 'list' && path.length === 1 ? text : `${path.join('/')} = ${text}`;
    });
    return { format, lines };
  },

  async setParameters({ game, parameters }, { catalog, games }) {
    await catalog.update(game, { parameters });
    await games.close(game);
  },
};
