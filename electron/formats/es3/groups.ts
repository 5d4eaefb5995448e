// Some games keep every slot in one file, under keys such as `Save0@Inventory`. A group is the part before `@`.
import { SlotkeeperError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/text.ts';
import { easySaveAes, encryptRepeatably, findPassword } from '../../wrappers/easy-save-aes.ts';
import { isGzip } from '../../wrappers/gzip.ts';
import { asBuffer, startsAsText } from '../../wrappers/wrapper.ts';
import type { FormatOptions } from '../format.ts';
import { readDocument } from '../index.ts';
import { JsonDocument } from '../json/document.ts';
import { joinJson, type Span } from '../json/span.ts';
import { quoteString } from '../json/strings.ts';
import { es3, openEasySave } from './index.ts';

/** The group of the keys that belong to no slot. */
export const UNGROUPED = '';

interface Entry {
  readonly group: string;
  readonly bytes: Buffer;
  /** The comma and white space that led up to it, unless it came first. */
  readonly gap?: Buffer;
}

interface Opened {
  readonly document: JsonDocument;
  /** The file with other text. */
  withText(text: Buffer): Uint8Array;
  /** Protects a part as well as the file is. */
  seal(part: Buffer): Buffer;
}

/** A file that has lost its last entry no longer looks like Easy Save's. */
function open(file: Uint8Array, options: FormatOptions): Opened {
  const chained = readDocument('', file, options);
  const { chain, content } = chained;
  const document = chain.at(-1) === es3.id && content instanceof JsonDocument ? content : openEasySave(content.bytes());
  const password = chain[0] === easySaveAes.id ? findPassword(asBuffer(file), options, isStartOfSave) : undefined;
  return {
    document,
    withText(text) {
      const edited = document.withSpan(document.span.replace(text));
      return edited === document ? file : chained.wrap(edited.bytes());
    },
    seal: (part) => (password === undefined ? part : encryptRepeatably(part, password)),
  };
}

function isStartOfSave(start: Buffer): boolean {
  return isGzip(start) || (startsAsText(start) && /^\s*\{/.test(start.toString()));
}

function groupOf(key: string): string {
  return key.slice(0, Math.max(0, key.indexOf('@')));
}

function entriesOf(root: Span): Entry[] {
  const { bytes } = root.source;
  return Array.from({ length: root.size }, (_, index) => ({
    group: groupOf(root.key(index).text),
    bytes: bytes.subarray(root.startOf(index), root.endOf(index)),
    gap: index ? bytes.subarray(root.endOf(index - 1), root.startOf(index)) : undefined,
  }));
}

/** Other entries between the braces of `root`, with its white space or, if it has no entry, that of `model`. */
function rebuilt(root: Span, entries: readonly Omit<Entry, 'group'>[], model = root): Buffer {
  const spaced = root.size ? root : model;
  if (entries.length === 0) return joinJson('{}');
  const opening = spaced.source.bytes.subarray(spaced.start, spaced.startOf(0));
  const closing = spaced.source.bytes.subarray(spaced.endOf(spaced.size - 1), spaced.end);
  const usualGap = joinJson(',', opening.subarray(1));
  const parts = entries.flatMap(({ bytes, gap }, index) => (index ? [gap ?? usualGap, bytes] : [bytes]));
  return Buffer.concat([opening, ...parts, closing]);
}

/** The groups in a file, in their order, without `UNGROUPED`. Throws for a file that is broken or locked. */
export function listGroups(file: Uint8Array, options: FormatOptions = {}): string[] {
  const groups = new Set(entriesOf(open(file, options).document.span).map(({ group }) => group));
  groups.delete(UNGROUPED);
  return [...groups];
}

/**
 * Each group's entries as an Easy Save file of their own, encrypted if `file` is. A part's bytes depend neither on the
 * other groups nor on the file's compression and IV, so they change only when the group does.
 */
export function splitGroups(file: Uint8Array, options: FormatOptions = {}) {
  const { document, seal } = open(file, options);
  const groups = new Map<string, { bytes: Buffer }[]>();
  for (const { group, bytes } of entriesOf(document.span)) {
    const entries = groups.get(group) ?? [];
    entries.push({ bytes });
    groups.set(group, entries);
  }
  return new Map(
    Array.from(groups, ([group, entries]) => [
      group,
      { keys: entries.length, bytes: () => seal(rebuilt(document.span, entries)) },
    ]),
  );
}

/** One part of `splitGroups`, or undefined if the group has no entry. */
export function extractGroup(file: Uint8Array, group: string, options: FormatOptions = {}): Uint8Array | undefined {
  return splitGroups(file, options).get(group)?.bytes();
}

/** The file without any entry, compressed and encrypted as before. */
export function withoutGroups(file: Uint8Array, options: FormatOptions = {}): Uint8Array {
  return open(file, options).withText(joinJson('{}'));
}

/** A part that another password protects, for a file that does not know that one. */
export function decryptedGroup(part: Uint8Array, options: FormatOptions): Uint8Array {
  return open(part, options).document.span.source.bytes;
}

/** The file with `part`, as `extractGroup` gives it, in place of a group's entries. Without a part they are removed. */
export function replaceGroup(
  file: Uint8Array,
  group: string,
  part: Uint8Array | undefined,
  options: FormatOptions = {},
): Uint8Array {
  const { document, withText } = open(file, options);
  const model = part && open(part, options).document.span;
  const incoming = model ? entriesOf(model) : [];
  if (incoming.some((entry) => entry.group !== group)) {
    throw new SlotkeeperError(
      'invalid-value',
      group
        ? msg('Every key of this slot must start with "{group}@".', { group })
        : msg('A key that belongs to no slot cannot hold "@".'),
    );
  }
  const old = entriesOf(document.span);
  const last = old.findLastIndex((entry) => entry.group === group);
  let placed = 0;
  const entries = old.flatMap((entry, index) => {
    if (entry.group !== group) return [entry];
    const mine = incoming.slice(placed, index === last ? undefined : ++placed);
    return mine.map(({ bytes }) => ({ ...entry, bytes }));
  });
  const all = last < 0 ? [...entries, ...incoming.map(({ bytes }) => ({ bytes }))] : entries;
  if (last < 0 && incoming.length === 0) return file;
  return withText(rebuilt(document.span, all, model));
}

/** A part, as `extractGroup` gives it, with its keys moved from one group to another. */
export function renameGroup(part: Uint8Array, from: string, to: string, options: FormatOptions = {}): Uint8Array {
  if (!to || to.includes('@')) {
    throw new SlotkeeperError(
      'invalid-value',
      msg('The name of a slot in an Easy Save file cannot be empty or hold "@".'),
    );
  }
  const { document, seal } = open(part, options);
  const root = document.span;
  const entries = entriesOf(root).map((entry, index) => {
    if (entry.group !== from) return entry;
    const key = root.key(index);
    const renamed = quoteString(to + key.text.slice(from.length), 'easy-save');
    return { ...entry, bytes: joinJson(renamed, entry.bytes.subarray(key.end - key.start)) };
  });
  return seal(rebuilt(root, entries));
}
