import { toPath, toPointer } from '../../../shared/values/pointer.ts';

/** A slot as the editor has it open, for the tests of names. */
export async function createEditor({ call }, game, slot) {
  const address = { game, slot };
  const { version: base } = await call('openSlot', { ...address, large: false });
  const search = (text) => call('search', { ...address, text });
  return {
    address,
    search,
    find: async (text) => (await search(text)).map(({ path }) => toPointer(path)),
    set: (pointer, text) => call('edit', { ...address, base, request: { op: 'set', path: toPath(pointer), text } }),
    add: (pointer, id, text) => call('addNamed', { ...address, base, path: toPath(pointer), id, text }),
    choices: (pointer, text = '') => call('listChoices', { ...address, path: toPath(pointer), text }),
    changes: async () =>
      (await call('compare', { ...address, from: { slot, version: base }, to: 'unsaved', limit: 99 })).changes,
    save: () => call('save', { ...address, choices: {} }),
  };
}
