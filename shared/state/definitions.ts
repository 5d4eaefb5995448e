// What a game declares. It is plain data, the same in TypeScript, in a JSON file and in the store.

/** The config that a game's definitions are published under, and the object of a slot that holds its values. */
export const STATE = 'state';
/** The config that keeps definitions made in the app, once a game's own or a file's have taken their place. */
export const REPLACED_STATE = 'replaced state';
/** Format 2 adds `savedAs`, `savedValues`, `removedValues` and `removed`. Definitions without those are format 1. */
export const DEFINITIONS_FORMAT = 2;

/** An id or a value. `1` and `'1'` are different. */
export type Scalar = string | number;

export type Json = Scalar | boolean | null | readonly Json[] | { readonly [key: string]: Json };

export interface StatusDefinition {
  readonly id: Scalar;
  readonly values: readonly Scalar[];
  /** Without it, the status has no value until it is set. */
  readonly first?: Scalar;
  readonly note?: string;
  /** Where slots store it. By default under its group's key and its id. */
  readonly savedAs?: StatusName;
  /** What slots store for a value. By default the value itself. */
  readonly savedValues?: readonly { readonly value: Scalar; readonly savedAs: Scalar }[];
  /** What slots store for values that were removed, so that the app gives it to no new value. */
  readonly removedValues?: readonly Scalar[];
  /** What old saves call it, newest first: an id in this group, or a group and an id. */
  readonly formerly?: readonly (Scalar | StatusName)[];
  readonly formerValues?: readonly { readonly was: Scalar; readonly now: Scalar }[];
}

export interface GroupDefinition {
  readonly key: string;
  readonly note?: string;
  readonly statuses: readonly StatusDefinition[];
  /** The keys that old saves have for it, newest first. */
  readonly formerly?: readonly string[];
}

export interface StatusName {
  readonly group: string;
  readonly id: Scalar;
}

export type Condition = StatusName & ({ readonly is: Scalar } | { readonly isNot: Scalar });

export type SetAction = StatusName & { readonly set: Scalar };

export interface CallAction {
  readonly call: string;
  readonly with?: Json;
}

export type Action = SetAction | CallAction;

/** A condition or an action that names a status. */
export type Use = Condition | SetAction;

export interface TriggerDefinition {
  readonly name: string;
  readonly note?: string;
  readonly conditions: readonly Condition[];
  readonly actions: readonly Action[];
  /** Runs once in a slot's life, in place of each time that its conditions become true. */
  readonly once?: boolean;
  /** False for a trigger that starts switched off. */
  readonly enabled?: boolean;
  /** The name that slots store it under. By default `name`. */
  readonly savedAs?: string;
  /** The names that old saves have for it. */
  readonly formerly?: readonly string[];
}

export interface Definitions {
  readonly format?: number;
  /** A game's code wrote these to the store, and will replace any edit to them. False in the app's copy of those. */
  readonly published?: boolean;
  readonly groups: readonly GroupDefinition[];
  readonly triggers?: readonly TriggerDefinition[];
  /** The names that slots store removed parts under, so that the app gives them to no new part. */
  readonly removed?: { readonly statuses: readonly StatusName[]; readonly triggers: readonly string[] };
}

/** A status without a value "is" nothing, and "is not" everything. */
export function conditionHolds(condition: Condition, value: Scalar | undefined): boolean {
  return 'is' in condition ? value === condition.is : value !== condition.isNot;
}

export function valueField(use: Use): 'set' | 'is' | 'isNot' {
  return 'set' in use ? 'set' : 'is' in use ? 'is' : 'isNot';
}

export function valueUsed(use: Use): Scalar {
  return 'set' in use ? use.set : 'is' in use ? use.is : use.isNot;
}
