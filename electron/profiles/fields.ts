// A slot's fields: those that the user pinned, then those of its profiles, then guesses.
import { splitKeyWords } from '../../shared/field-words.ts';
import { STANDARD_FIELD_IDS, type SlotFacts, type SlotField, type StandardFieldId } from '../../shared/slot-fields.ts';
import type { Leaf } from '../../shared/values/node.ts';
import { toPointer } from '../../shared/values/pointer.ts';
import { listSaveNames, resolveAddress, resolveValue, type SlotObjects } from './address.ts';
import { guessFields, toCandidate, type Guess } from './guess.ts';
import { CLOCK } from './key-ranking.ts';
import { matchProfiles, withBuiltInProfiles, type ProfileMatch } from './match.ts';
import { SECONDS_PER_UNIT, type FieldDefinition, type FieldDefinitions, type Profile } from './schema.ts';

export interface FieldOptions {
  /** Saves the second pass of the guess, which finds only choices. */
  skipsUncertainMoney?: boolean;
  /** The user's profiles that apply to the game. The built-in ones always do. */
  profiles?: readonly Profile[];
  pins?: FieldDefinitions;
}

/** Undefined if the unit is unknown: 5400 may be seconds, frames or milliseconds. */
function inferSeconds(key: string, text: string): number | undefined {
  const clockParts = CLOCK.exec(text)?.slice(1);
  if (clockParts) return clockParts.reduce((seconds, part) => seconds * 60 + Number(part), 0);
  const words = splitKeyWords(key).join(' ');
  if (/milliseconds|\bms\b/.test(words)) return Number(text) / 1000;
  if (/seconds|\bsecs?\b/.test(words)) return Number(text);
  if (/minutes/.test(words)) return Number(text) * 60;
  if (/hours/.test(words)) return Number(text) * 3600;
  // A fraction comes from adding up frame times, which engines give in seconds.
  return /\.\d*[1-9]/.test(text) ? Number(text) : undefined;
}

const isScalar = ({ type }: Leaf) => type.input !== 'bytes' && type.input !== 'none';

function resolveField(
  objects: SlotObjects,
  names: readonly string[],
  [id, definition]: [string, FieldDefinition],
  source: SlotField['source'],
): SlotField | undefined {
  const { label, labelMessage, min, max, unit, readOnly = false, plus = [], copies = [] } = definition;
  const resolvedValue = resolveValue(objects, definition, names);
  if (!resolvedValue || !isScalar(resolvedValue.leaf)) return undefined;
  const { path, mask, value } = resolvedValue;
  const ownName = path.slice(0, 1);
  let seconds = unit && Number(value) * SECONDS_PER_UNIT[unit];
  for (const part of plus) {
    const partNode = resolveAddress(objects, part, ownName)?.node;
    if (partNode?.kind === 'leaf') seconds = (seconds ?? 0) + Number(partNode.text) * SECONDS_PER_UNIT[part.unit];
  }
  if (id === 'playTime') seconds ??= inferSeconds(path.at(-1) ?? '', value);
  return {
    id,
    source,
    label,
    labelMessage,
    path,
    value,
    mask,
    isEditable: !readOnly && plus.length === 0,
    min,
    max,
    seconds: Number.isFinite(seconds) ? seconds : undefined,
    copies: copies.flatMap((copy) => {
      const resolved = resolveAddress(objects, copy, ownName);
      return resolved?.node.kind === 'leaf' ? [resolved.path] : [];
    }),
  };
}

function toGuessedField(id: StandardFieldId, { candidates, isAmbiguous }: Guess): SlotField {
  const [{ path, leaf, key }] = candidates;
  return {
    id,
    source: 'guess',
    path,
    value: leaf.text,
    // A location without its coordinates can put the player outside the map.
    isEditable: !isAmbiguous && id !== 'location',
    seconds: id === 'playTime' ? inferSeconds(key, leaf.text) : undefined,
    copies: [],
    candidates: isAmbiguous ? candidates.map(toCandidate) : undefined,
  };
}

function listMatchFields(objects: SlotObjects, { profile, names }: ProfileMatch): SlotField[] {
  return Object.entries(profile.fields ?? {}).flatMap((entry) => resolveField(objects, names, entry, 'profile') ?? []);
}

/** The fields of the matching profiles, in order of precedence. An id may repeat. */
export function listProfileFields(objects: SlotObjects, profiles: readonly Profile[]): SlotField[] {
  return matchProfiles(objects, profiles).flatMap((match) => listMatchFields(objects, match));
}

export interface FieldListing {
  /** The standard fields come first. */
  fields: SlotField[];
  /** No field is the money, and no built-in profile says that the game has none. */
  isMoneyUnknown: boolean;
}

export const listFields = (objects: SlotObjects, options?: FieldOptions) => findFields(objects, options).fields;

/** Nothing is guessed beside a built-in profile's fields, unless it is `partial`. */
export function findFields(objects: SlotObjects, options: FieldOptions = {}): FieldListing {
  const { profiles = [], pins = {} } = options;
  const allProfiles = withBuiltInProfiles(profiles);
  const builtIns = matchProfiles(objects, allProfiles.slice(profiles.length)).map((match) => ({
    isPartial: match.profile.partial,
    fields: listMatchFields(objects, match),
  }));
  const profileFields = [...listProfileFields(objects, profiles), ...builtIns.flatMap((match) => match.fields)];
  const pinnedFields = Object.entries(pins).flatMap((entry) => {
    const field = resolveField(objects, listSaveNames(objects.names), entry, 'pin');
    if (!field) return [];
    const declared = profileFields.find(({ path }) => toPointer(path) === toPointer(field.path));
    return { ...(declared ?? field), id: field.id, label: field.label, labelMessage: undefined, source: field.source };
  });
  const isComplete = builtIns.some((match) => !match.isPartial && match.fields.length > 0);
  const guesses = isComplete ? [] : [...guessFields(objects, options)];
  const fields = new Map<string, SlotField | undefined>(STANDARD_FIELD_IDS.map((id) => [id, undefined]));
  for (const field of [...pinnedFields, ...profileFields, ...guesses.map((entry) => toGuessedField(...entry))]) {
    if (!fields.get(field.id)) fields.set(field.id, field);
  }
  return {
    fields: [...fields.values()].filter((field) => field !== undefined),
    isMoneyUnknown: !isComplete && !fields.get('money'),
  };
}

/** Omits ambiguous guesses, and a play time whose unit is unknown. */
export function getSlotFacts(objects: SlotObjects, options?: FieldOptions): SlotFacts {
  const facts: SlotFacts = {};
  for (const { id, value, seconds, candidates, source, label } of listFields(objects, {
    ...options,
    skipsUncertainMoney: true,
  })) {
    if (candidates || value === '') continue;
    if (id === 'playTime' && seconds !== undefined && seconds >= 0) facts.playTime = Math.floor(seconds);
    else if (id === 'money' || id === 'level' || id === 'location' || id === 'name') facts[id] = value.slice(0, 120);
    else if (source === 'pin' && typeof label === 'string')
      (facts.pinnedFields ??= []).push({ label, value: value.slice(0, 120) });
  }
  return facts;
}
