import type { PackedField, Schema, Struct } from './layout.ts';

export const ROW_TYPES_HEADING = '// Written by "slotkeeper table build". Changes are lost at the next build.';

const SCALARS = { int: 'number', float: 'number', int64: 'bigint', bool: 'boolean', string: 'string' };

export const SOURCE_LABEL = '// Source: ';

/** A declaration file with the type of a table's rows: `ItemsRow` for a table named `items`. */
export function rowTypes(tableName: string, schema: Schema, source: string): string {
  const words = tableName.match(/[\p{ID_Start}0-9]+/gu) ?? [];
  const name = words.map((word) => word.replace(/^[a-z]/, (first) => first.toUpperCase())).join('');
  const identifier = `${name.replace(/^(?=\d)/, 'Table')}Row`;
  return `${ROW_TYPES_HEADING}\n${SOURCE_LABEL}${source}\n\nexport interface ${identifier} ${structType(schema.row, '')}\n`;
}

function structType({ fields }: Struct, indent: string): string {
  const inner = `${indent}  `;
  const lines = fields.map((field) => `${inner}readonly ${propertyName(field.name)}: ${fieldType(field, inner)};\n`);
  return `{\n${lines.join('')}${indent}}`;
}

function fieldType({ type, item, nullBit }: PackedField, indent: string): string {
  if (type === 'records') return `readonly ${structType(item!, indent)}[]`;
  if (type !== 'array') return SCALARS[type] + (nullBit === undefined ? '' : ' | null');
  const itemType = fieldType(item!.fields[0]!, indent);
  return itemType.includes('|') ? `readonly (${itemType})[]` : `readonly ${itemType}[]`;
}

function propertyName(name: string): string {
  return /^[A-Za-z_$][\w$]*$/.test(name) ? name : formatLiteral(name);
}

/** On one line, whatever the name holds. */
export function formatLiteral(name: string): string {
  return JSON.stringify(name).replace(/[\u2028\u2029]/g, (end) => `\\u${end.charCodeAt(0).toString(16)}`);
}
