// What the .NET type name in `__type` says about a value.
import { BOOLEAN, float32Type, integerType, NUMBER, STRING } from '../../../shared/values/leaf.ts';
import type { LeafType } from '../../../shared/values/node.ts';

export interface DeclaredType {
  /** As C# spells it: `int`, `Vector3`, `List<Item>`. */
  readonly name: string;
  readonly leaf?: LeafType;
  /** Of a list's items or a dictionary's values. */
  readonly item?: DeclaredType;
  readonly key?: DeclaredType;
}

const DECIMAL_MAX = '79228162514264337593543950335';

const byDotNetName: Record<string, LeafType> = {
  Boolean: { ...BOOLEAN, name: 'bool' },
  String: STRING,
  Char: { name: 'char', input: 'text', length: 1 },
  SByte: integerType('sbyte', 8, true),
  Byte: integerType('byte', 8, false),
  Int16: integerType('short', 16, true),
  UInt16: integerType('ushort', 16, false),
  Int32: integerType('int', 32, true),
  UInt32: integerType('uint', 32, false),
  Int64: integerType('long', 64, true),
  UInt64: integerType('ulong', 64, false),
  Single: { ...float32Type('float'), finite: true },
  Double: { ...NUMBER, name: 'double', finite: true },
  Decimal: { name: 'decimal', input: 'number', finite: true, min: `-${DECIMAL_MAX}`, max: DECIMAL_MAX },
};

/** By C#'s name, which Easy Save writes for a value on its own, and by .NET's, which it writes in a collection. */
export const primitives: ReadonlyMap<string, LeafType> = new Map(
  Object.entries(byDotNetName).flatMap(([name, type]) => [
    [type.name, type],
    [`System.${name}`, type],
  ]),
);

const SEQUENCES = ['List', 'HashSet', 'Queue', 'Stack'];
const LONGEST_NAME = 4096;

/** Takes the contents of the outermost square brackets apart: `[a],[b[c]]` gives `a` and `b[c]`. */
function bracketed(text: string): string[] {
  const parts: string[] = [];
  let [depth, start] = [0, 0];
  for (const { 0: bracket, index } of text.matchAll(/[[\]]/g)) {
    if (bracket === '[' && depth++ === 0) start = index + 1;
    if (bracket === ']' && --depth === 0) parts.push(text.slice(start, index));
  }
  return parts;
}

export function declaredType(written: string): DeclaredType {
  const [full = '', generic] = /^[^`[,]*(?=(`)?)/.exec(written) ?? [];
  const brackets = written.length > LONGEST_NAME ? [] : bracketed(written);
  const parameters = generic ? bracketed(brackets.shift() ?? '').map(declaredType) : [];
  const leaf = primitives.get(full);
  const short = leaf?.name ?? full.slice(Math.max(full.lastIndexOf('.'), full.lastIndexOf('+')) + 1);
  const name = parameters.length ? `${short}<${parameters.map((type) => type.name).join(', ')}>` : short;

  let type: DeclaredType = { name, leaf };
  if (short === 'Dictionary') type = { name, key: parameters[0], item: parameters[1] };
  else if (SEQUENCES.includes(short)) type = { name, item: parameters[0] };
  // An array of two dimensions, `[,]`, is written as an array of arrays.
  for (const commas of brackets) {
    for (let rank = 0; rank <= commas.length; rank++) type = { name: `${type.name}[]`, item: type };
  }
  return type;
}
