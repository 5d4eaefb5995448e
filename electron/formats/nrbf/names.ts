// .NET's names for types and members, as a C# programmer would write them.
import { CODE, getCodec, codecs } from './primitives.ts';
import { KIND, type Declared, type Entity } from './records.ts';

/** Real generics nest a few levels. */
const MOST_NESTING = 12;

/** Splits at the commas that are outside brackets. */
function splitOutside(text: string): string[] {
  const parts: string[] = [];
  let [depth, start] = [0, 0];
  for (let index = 0; index <= text.length; index++) {
    if (text[index] === '[') depth++;
    else if (text[index] === ']') depth--;
    else if (index === text.length || (text[index] === ',' && depth === 0)) {
      parts.push(text.slice(start, index).trim());
      start = index + 1;
    }
  }
  return parts;
}

/** The arguments in ``List`1[[Item, Game, Version=…]]``. */
export function typeArguments(name: string): Declared[] {
  const [first, last] = [name.indexOf('[['), name.lastIndexOf(']]')];
  if (first < 0 || last < first) return [];
  return splitOutside(name.slice(first + 1, last + 1)).map((argument): Declared => {
    const [own = '', ...assembly] = splitOutside(argument.slice(1, -1));
    if (own === 'System.String') return { kind: KIND.string };
    if (own === 'System.Object') return { kind: KIND.object };
    const primitive = primitiveNamed(own);
    if (primitive) return { kind: KIND.primitive, primitive };
    return assembly[0] === 'mscorlib'
      ? { kind: KIND.systemClass, name: own }
      : { kind: KIND.class, name: own, library: assembly.join(', ') };
  });
}

export function primitiveNamed(name: string): number | undefined {
  const found = Object.entries(codecs).find(([, { system }]) => name === `System.${system}`);
  return found && Number(found[0]);
}

function className(name: string, depth: number): string {
  const head = name.split('[', 1)[0] as string;
  const primitive = primitiveNamed(head);
  const own = head.slice(Math.max(head.lastIndexOf('.'), head.lastIndexOf('+')) + 1).replace(/`\d+$/, '');
  const inner = depth < MOST_NESTING ? typeArguments(name).map((type) => declaredName(type, depth + 1)) : [];
  const dimensions = name.slice(inner.length ? name.lastIndexOf(']]') + 2 : head.length);
  return (primitive ? getCodec(primitive).type.name : own) + (inner.length ? `<${inner.join(', ')}>` : '') + dimensions;
}

const shortNames = new WeakMap<object, string>();

function declaredName(declared: Pick<Declared, 'name'> & Partial<Declared>, depth = 0): string {
  const { kind, primitive = CODE.text, name } = declared;
  if (name === undefined) {
    const element = kind === KIND.object || kind === KIND.objectArray ? 'object' : getCodec(primitive).type.name;
    return (kind as number) >= KIND.objectArray ? `${element}[]` : element;
  }
  const known = shortNames.get(declared);
  if (known !== undefined) return known;
  const short = className(name, depth);
  shortNames.set(declared, short);
  return short;
}

/** `List<Weapon>`, `int[,]`. */
export function getShortTypeName(entity: Entity): string {
  if (entity.kind === 'string') return 'string';
  if (entity.kind === 'class') return declaredName(entity.shape);
  return `${declaredName(entity.element)}[${','.repeat((entity.lengths?.length ?? 1) - 1)}]`;
}

/** The name with its namespace, which tells types apart. */
export function getFullTypeName(entity: Entity): string {
  return entity.kind === 'class'
    ? entity.shape.name
    : entity.kind === 'array' && entity.element.name
      ? `${entity.element.name}[${','.repeat((entity.lengths?.length ?? 1) - 1)}]`
      : getShortTypeName(entity);
}

/** An inherited field is `Base+name`, and a property's is `<name>k__BackingField`. */
export function memberName(raw: string): string {
  return raw.slice(raw.lastIndexOf('+') + 1).replace(/^<(.+)>k__BackingField$/, '$1');
}
