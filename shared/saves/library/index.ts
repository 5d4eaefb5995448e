// What every entry of the library exports beside its own `openSaves`.
export { SlotkeeperError } from '../../errors.ts';
export type { Facts, Retention } from '../../model.ts';
export { CLASS } from '../../values/graph.ts';
export type { ClassList, Saving } from '../encoding/classes.ts';
export { DamageError } from '../errors.ts';
export type { AutosaveOptions, SaveOptions, SlotOptions, Thumbnail } from './arguments.ts';
export type { VerifyReport } from './formatted.ts';
export { defineKey, type Key, type KeyOptions, type KeyOrName, type KeyWithDefault, type Objects } from './key.ts';
export type { Migration } from './migrations.ts';
export type { ImportOptions, LoadOptions, OpenOptions } from './saves.ts';
export type { Apart, ListOptions, Slot, SlotOrId, TrashedSlot, Version } from './slot.ts';
export type { ExportOptions } from './stored-saves.ts';
