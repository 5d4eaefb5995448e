import { SlotkeeperError } from '../errors.ts';
import { msg } from '../messages/text.ts';
import { TEMPLATE, type SlotId } from '../model.ts';
import type { Content, Store } from './store.ts';
import type { VersionInfo } from './types.ts';

/** Gives a slot the template's objects, as a new version. */
export function resetSlot(store: Store, slot: SlotId, check?: (current: VersionInfo, content: Content) => void) {
  return store.overwrite(slot, { slot: TEMPLATE }, { reason: 'reset' }, (current, content) => {
    if (content.objects.size === 0) {
      throw new SlotkeeperError('no-template', msg('This game has no template.'));
    }
    check?.(current, content);
  });
}
