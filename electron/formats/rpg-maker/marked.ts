// The JSON of RPG Maker's JsonEx, whose marks for classes, arrays and references are kept but not shown.
import { SlotkeeperError } from '../../../shared/errors.ts';
import { MAX_DEPTH, tooDeep } from '../../../shared/limits.ts';
import { msg } from '../../../shared/messages/text.ts';
import { areEqual } from '../../../shared/values/equal.ts';
import { invalidValue } from '../../../shared/values/leaf.ts';
import { getTypeName, type Branch, type Node } from '../../../shared/values/node.ts';
import { Trail } from '../../../shared/values/trail.ts';
import { JsonBranch, type Dialect } from '../json/branch.ts';
import { Embedded } from '../json/embedded.ts';
import { cannotHold } from '../branch.ts';
import { jsonBlanks, writeLeaf } from '../json/leaf.ts';
import { BINARY_FORMATTER_MARK, readExpanded } from '../json/plain.ts';
import { memoizeNode } from '../json/remember.ts';
import { joinJson, type Json, type Span } from '../json/span.ts';
import { encloseMembers, writeMembers } from '../json/write-members.ts';
import { findDefinition, definitions, ID, leavesDangling, REFERENCE, references, referredId } from './references.ts';

const CLASS = '@';
const ARRAY = '@a';
const AT_SIGN = 0x40;

/** The position of each mark among an object's members. */
function marksOf(span: Span): Map<string, number> {
  const marks = new Map<string, number>();
  for (let index = 0; index < span.size; index++) {
    if (span.source.getByte(span.startOf(index) + 1) !== AT_SIGN) continue;
    const key = span.key(index).text;
    if (key === CLASS || key === ID || key === ARRAY) marks.set(key, index);
  }
  return marks;
}

function readBranch(span: Span, whole = span): Node {
  if (span.kind === 'array') return new MarkedBranch(span, span, 'array');
  const marks = marksOf(span);
  const mark = (name: string) => (marks.has(name) ? span.value(marks.get(name) as number) : undefined);
  const id = Number(mark(ID)?.text);
  const sharedId = references(span.source).has(id) ? String(id) : undefined;
  const items = mark(ARRAY);
  if (items?.kind === 'array') return new MarkedBranch(items, whole, 'array', sharedId);
  marks.delete(ARRAY);
  const hidden = [...marks.values()].sort((a, b) => a - b);
  return new MarkedBranch(span, whole, mark(CLASS)?.text ?? 'object', sharedId, hidden);
}

function read(span: Span): Node {
  if (span.kind === 'string' || span.kind === 'scalar') return readExpanded(span);
  const id = referredId(span);
  const definition = id === undefined ? undefined : findDefinition(id, span);
  return definition ? readBranch(definition, span) : memoizeNode(span, readBranch);
}

/**
 * Copies a value from any version of a save into `place`, over `old`. The game numbers its objects anew at each save,
 * so a number is kept only where it is free, and a reference only where it still leads to an equal value.
 */
function copy(value: Span, place: Span, old?: Span): Json {
  const taken = definitions(place.source);
  const given = new Map<number, number>();
  const used = new Set<number>();
  let spare = 1;

  const isReplaced = (at: number) => old !== undefined && at >= old.start && at < old.end;

  function giveId(id: number, holder: Span): number {
    const at = taken.get(id);
    const rival = at !== undefined && isReplaced(at) ? findDefinition(id, place) : undefined;
    const free = at === undefined || (rival !== undefined && getTypeName(read(rival)) === getTypeName(read(holder)));
    while (taken.has(spare) || used.has(spare)) spare++;
    const mine = free && !used.has(id) ? id : spare;
    given.set(id, mine);
    used.add(mine);
    return mine;
  }

  function copyReference(id: number, span: Span, depth: number): Json {
    if (given.has(id)) return `{"${REFERENCE}":${given.get(id)}}`;
    const [theirs, ours] = [findDefinition(id, span), findDefinition(id, place)];
    if (!theirs || (ours && !isReplaced(ours.start) && areEqual(read(theirs), read(ours)))) return span.bytes;
    return copyValue(theirs, depth);
  }

  function copyValue(span: Span, depth: number): Json {
    if (span.kind === 'string' || span.kind === 'scalar') return span.bytes;
    if (depth > MAX_DEPTH) throw tooDeep();
    const referred = referredId(span);
    if (referred !== undefined) return copyReference(referred, span, depth);
    const idAt = span.kind === 'object' ? marksOf(span).get(ID) : undefined;
    const oldId = idAt === undefined ? undefined : Number(span.value(idAt).text);
    if (oldId !== undefined && given.has(oldId)) return copyReference(oldId, span, depth);
    const id = oldId === undefined ? '' : String(giveId(oldId, span));
    const members: Json[] = [];
    for (let index = 0; index < span.size; index++) {
      const member = index === idAt ? id : copyValue(span.value(index), depth + 1);
      members.push(span.kind === 'array' ? member : joinJson(span.key(index).bytes, ':', member));
    }
    return encloseMembers(span.kind === 'array' ? '[' : '{', members);
  }

  return copyValue(value, 0);
}

function writeKey(key: string): Json {
  if (![CLASS, ID, ARRAY, REFERENCE].includes(key)) return JSON.stringify(key);
  throw invalidValue(msg('RPG Maker keeps the key "{key}" for itself.', { key }));
}

function write(value: Node, place: Span, old?: Span, trail = new Trail()): Json {
  if (value.kind === 'leaf') return writeLeaf(value, place, old);
  if (value instanceof Embedded) return value.copiedTo(place);
  if (value instanceof MarkedBranch) return copy(value.whole, place, old);
  if (value.kind === 'map' || value.kind === 'set') throw cannotHold(value);
  return writeMembers(value, trail, writeKey, (child) => write(child, place, undefined, trail));
}

class MarkedBranch extends JsonBranch {
  /** What stands in the parent: `span`, the marks around an array, or a reference. */
  readonly whole: Span;
  readonly sharedId: string | undefined;
  holdsIds = false;

  constructor(span: Span, whole: Span, typeName: string, sharedId?: string, hidden?: readonly number[]) {
    super(span, span.kind === 'array' ? 'list' : 'object', typeName, hidden);
    this.whole = whole;
    this.sharedId = sharedId;
  }

  at(index: number): Node {
    const child = read(this.valueSpan(index));
    // Switches, variables and actors are each a list called `_data`, by id.
    if (child instanceof MarkedBranch && child.kind === 'list') child.holdsIds = this.keyAt(index) === '_data';
    return child;
  }

  blanks(): readonly Node[] {
    return jsonBlanks;
  }

  /** Equal references may lead to different values. */
  override equalEnds(other: Branch): { head: number; tail: number } {
    const refers = references(this.span.source).size > 0 && this.span.bytes.includes(`"${REFERENCE}"`);
    return refers ? { head: 0, tail: 0 } : super.equalEnds(other);
  }

  protected override writeKey(key: string): Json {
    return writeKey(key);
  }

  protected write(value: Node, index?: number): Json {
    return write(value, this.span, index === undefined ? undefined : this.valueSpan(index));
  }
}

export const markedJson: Dialect = {
  read,
  opaque: [BINARY_FORMATTER_MARK, `"${REFERENCE}"`],
  writeRoot(value, old) {
    if (value.kind === 'leaf' || value instanceof Embedded) throw cannotHold(value);
    return write(value, old, old);
  },
  settle(before, after) {
    if (!leavesDangling(before.source, after.source)) return after;
    throw new SlotkeeperError(
      'dangling-reference',
      msg('Another part of the save refers to this value, or to one inside it. Remove or replace it there first.'),
    );
  },
};
