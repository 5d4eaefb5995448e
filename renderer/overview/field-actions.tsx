// Labelling and pinning fields.
import {
  CONTENT_SEGMENT,
  selectFieldLabel,
  STANDARD_FIELD_IDS,
  type FieldCandidate,
  type SlotField,
} from '../../shared/slot-fields.ts';
import { toDisplayKey } from '../../shared/field-words.ts';
import type { Path } from '../../shared/values/node.ts';
import { call } from '../app/bridge.ts';
import { useEnvironment } from '../app/environment.ts';
import { refreshQueries } from '../app/queries.ts';
import { say, t } from '../app/words.ts';
import type { OpenSlot } from '../editor/open-slot.ts';
import type { SlotAddress } from '../editor/unsaved.ts';
import { askText } from '../ui/Dialog.tsx';
import { showMenu, type MenuEntry } from '../ui/menus.ts';
import { showToast } from '../ui/toasts.ts';
import { getCandidateName } from './candidate-name.ts';

export function getFieldLabel(field: Pick<SlotField, 'id' | 'label' | 'labelMessage'>): string {
  const label = selectFieldLabel(field, useEnvironment.getState().language);
  return typeof label === 'string' ? label : say(label);
}

export async function pinField(address: SlotAddress, path: Path, name: string): Promise<void> {
  await call('pinField', { ...address, path: [...path], name });
  await refreshQueries(address.game);
}

/** Omits the object's name if the slot has only one. */
export const formatFieldPath = ({ state }: OpenSlot, path: Path) =>
  path
    .slice(state?.objects === 1 && path.length > 1 ? 1 : 0)
    .filter((key) => key !== CONTENT_SEGMENT)
    .map(toDisplayKey)
    .join(' › ');

/** Each entry pins its candidate as the field `id`. */
export function createCandidateEntries(slot: OpenSlot, id: string, candidates: FieldCandidate[]): MenuEntry[] {
  const items = candidates.map((candidate) => {
    const name = getCandidateName(candidate);
    const pathText = formatFieldPath(slot, candidate.path);
    return {
      // The value comes first, since the player compares it with what the game shows.
      label: `${candidate.value} · ${name}`,
      description: pathText === name ? undefined : pathText,
      run: () => pinField(slot.address, candidate.path, id),
    };
  });
  return [{ heading: t('Which value does the game show?') }, ...items];
}

/** Lists the numbers that may be the money, whatever their keys. */
export async function showFallbackMoney(slot: OpenSlot, anchor: Element | null | undefined): Promise<void> {
  const candidates = await call('listFallbackMoney', slot.address);
  if (candidates.length === 0)
    showToast({ text: t("No other number looks like money. Search for the amount, and pin it from its row's menu.") });
  else if (anchor) showMenu(anchor, createCandidateEntries(slot, 'money', candidates));
}

export async function unpinField(game: string, id: string): Promise<void> {
  await call('unpinField', { game, id });
  await refreshQueries(game);
}

/** A standard field's label, such as "Money", makes the value that field. */
export function askToPinField(address: SlotAddress, path: Path): Promise<unknown> {
  const findStandardId = (label: string) =>
    STANDARD_FIELD_IDS.find((id) => getFieldLabel({ id }).toLowerCase() === label.toLowerCase());
  return askText({
    title: t('Pin to the overview'),
    label: t('Name'),
    action: t('Pin', { context: 'field' }),
    initial: path.at(-1),
    run: (label) => pinField(address, path, findStandardId(label.trim()) ?? label.trim()),
  });
}
