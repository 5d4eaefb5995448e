import type { Handlers } from '../../../shared/ipc/operation.ts';
import type { slotFieldOperations } from '../../../shared/ipc/slot-fields.ts';
import { refuseRounding } from '../../../shared/values/rounding.ts';
import { refuseUnsafeIntegers } from '../../games/editing/integer-guard.ts';
import { hasFallbackMoney, listFallbackMoney, loadFieldLister } from '../../games/fields/list-fields.ts';
import { pinField, unpinField } from '../../games/fields/pins.ts';
import {
  createProfile,
  installProfile,
  removeProfile,
  restoreProfile,
  withGameTitle,
} from '../../games/fields/sharing.ts';
import { createFieldEdits, getField } from '../../profiles/field-edits.ts';
import { readInstalledProfiles, readProfileFile, writeProfileFile } from '../../profiles/installed.ts';
import type { Context, SlotAddress } from '../context.ts';

/** As in the editor's rows, a longer text is not sent to the window whole, and so cannot be edited there. */
const MAX_VALUE_LENGTH = 200;

async function openFields(address: SlotAddress, context: Context) {
  const open = await context.slot(address);
  const { base, document } = await open.withDraft((draft) => ({ base: draft.base, document: draft.document }));
  return { open, base, document, listFields: await loadFieldLister(await context.game(address.game), base) };
}

export const slotFieldHandlers: Handlers<typeof slotFieldOperations, Context> = {
  async getSlotOverview(address, context) {
    const { base, document, listFields } = await openFields(address, context);
    const listing = listFields(document.root);
    const fields = listing.fields.map((field) => {
      const isSingleLine = field.value.length <= MAX_VALUE_LENGTH && !/[\r\n]/.test(field.value);
      return isSingleLine ? field : { ...field, value: field.value.slice(0, MAX_VALUE_LENGTH), isEditable: false };
    });
    return {
      fields,
      hasFallbackMoney: listing.isMoneyUnknown && hasFallbackMoney(base, document.root),
      profileErrors: readInstalledProfiles(context.catalog.home).errors,
    };
  },

  async listFallbackMoney(address, context) {
    const { base, document } = await openFields(address, context);
    return listFallbackMoney(await context.game(address.game), address.slot, base, document.root);
  },

  async setField({ id, text, base, isForced, ...address }, context) {
    const { open, listFields } = await openFields(address, context);
    return open.edit((document) => {
      const edits = createFieldEdits(document.root, getField(listFields(document.root).fields, id), text);
      refuseRounding(document, ...edits);
      if (!isForced) refuseUnsafeIntegers(document, ...edits);
      return edits;
    }, base);
  },

  async pinField({ game, slot, path, name }, context) {
    const { document } = await openFields({ game, slot }, context);
    await pinField(await context.game(game), slot, document.root, path, name);
  },

  unpinField: async ({ game, id }, context) => unpinField(await context.game(game), id),

  async exportProfile({ game, file }, context) {
    const entry = await context.catalog.get(game);
    const profile = await createProfile(entry, await context.game(game), context.passwordOf(game));
    await writeProfileFile(file, profile);
    return { hasKey: profile.key !== undefined };
  },

  async importProfile({ game, file }, { catalog }) {
    await installProfile(catalog, withGameTitle(readProfileFile(file), await catalog.get(game)));
  },

  listProfiles: async ({ game }, { catalog }) =>
    catalog.listProfiles(await catalog.get(game)).map(({ id, games }) => ({ id, games })),

  removeProfile: ({ id }, { catalog }) => removeProfile(catalog, id),

  restoreProfile: ({ id }, { catalog }) => restoreProfile(catalog, id),
};
