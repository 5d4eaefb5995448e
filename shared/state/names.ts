// The names in literal definitions as types, so that a misspelt one fails to compile.
// Definitions read at run time give `string` and `Scalar`.
import type { CallAction, Definitions, GroupDefinition, Json, Scalar, StatusDefinition } from './definitions.ts';

type Groups<D extends Definitions> = D['groups'][number];
type Triggers<D extends Definitions> = NonNullable<D['triggers']>[number];

type StatusesIn<Group, Key> = Group extends GroupDefinition
  ? Key extends Group['key']
    ? Group['statuses'][number]
    : never
  : never;
type WithId<Status, Id> = Status extends StatusDefinition ? (Id extends Status['id'] ? Status : never) : never;
type StatusOf<D extends Definitions, Key, Id> = WithId<StatusesIn<Groups<D>, Key>, Id>;

export type GroupKey<D extends Definitions> = Groups<D>['key'];
export type StatusId<D extends Definitions, Key> = StatusesIn<Groups<D>, Key>['id'];
export type StatusValue<D extends Definitions, Key, Id> = StatusOf<D, Key, Id>['values'][number];
export type CurrentValue<D extends Definitions, Key, Id> =
  StatusValue<D, Key, Id> | (StatusOf<D, Key, Id> extends { first: Scalar } ? never : undefined);

export type TriggerName<D extends Definitions> = Triggers<D>['name'];

type Calls<D extends Definitions> = Extract<Triggers<D>['actions'][number], CallAction>;
type ValueIn<Call, Name> = Call extends CallAction
  ? Name extends Call['call']
    ? 'with' extends keyof Call
      ? Call['with']
      : undefined
    : never
  : never;

export type CallName<D extends Definitions> = Calls<D>['call'];
export type CallValue<D extends Definitions, Name> = ValueIn<Calls<D>, Name> & (Json | undefined);

type Naming<Key, Status, Field extends string> = Status extends StatusDefinition
  ? { readonly group: Key; readonly id: Status['id'] } & Record<Field, Status['values'][number]>
  : never;
/** Every `{ group, id, [Field]: value }` that the definitions allow. */
export type Named<Group, Field extends string> = Group extends GroupDefinition
  ? Naming<Group['key'], Group['statuses'][number], Field>
  : never;

/** Asks for a property that cannot be there, whose name is the compiler's message. */
type CheckedStatus<Status extends StatusDefinition> = Status extends { first: infer First }
  ? [First] extends [Status['values'][number]]
    ? unknown
    : { 'first must be one of': Status['values'] }
  : unknown;
type CheckedStatuses<All extends readonly StatusDefinition[]> = { [At in keyof All]: CheckedStatus<All[At]> };
type CheckedGroups<All extends readonly GroupDefinition[]> = {
  [At in keyof All]: Omit<All[At], 'statuses'> & { readonly statuses: CheckedStatuses<All[At]['statuses']> };
};

interface Checked<D extends Definitions> {
  readonly groups: CheckedGroups<D['groups']>;
  readonly triggers?: readonly {
    readonly name: string;
    readonly note?: string;
    readonly once?: boolean;
    readonly enabled?: boolean;
    readonly savedAs?: string;
    readonly formerly?: readonly string[];
    readonly conditions: readonly (Named<Groups<D>, 'is'> | Named<Groups<D>, 'isNot'>)[];
    readonly actions: readonly (Named<Groups<D>, 'set'> | CallAction)[];
  }[];
}

/** `D`, provided that its first values and triggers name only what it declares. */
export type Declared<D extends Definitions> = D & NoInfer<D extends Checked<D> ? unknown : Checked<D>>;
