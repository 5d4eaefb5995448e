import type { Field, PackedField, PlainRow, Struct, Value } from './layout.ts';

/** Watches a field's values, to give it the fewest bytes that hold them all. */
class FieldSurvey {
  nullable = false;
  private magnitude = 0;
  private readonly item: StructSurvey | undefined;

  constructor(
    readonly field: Field,
    private readonly strings: Map<string, number>,
  ) {
    if ('item' in field) this.item = new StructSurvey(field.item, strings);
  }

  see(value: Value): void {
    if (value === null) this.nullable = true;
    else if (typeof value === 'string') {
      let id = this.strings.get(value);
      if (id === undefined) this.strings.set(value, (id = this.strings.size));
      this.magnitude |= id;
    } else if (typeof value === 'number') this.magnitude |= value < 0 ? ~value : value;
    else if (Array.isArray(value)) for (const item of value) this.item!.see(asStruct(this.field, item));
  }

  pack(offset: number, nullBit: number | undefined): PackedField {
    const { name, type } = this.field;
    return { name, type, offset, size: this.size(), nullBit, item: this.item?.pack() };
  }

  private size(): number {
    const { type } = this.field;
    if (type === 'int' || type === 'string') return this.magnitude < 0x80 ? 1 : this.magnitude < 0x8000 ? 2 : 4;
    return { bool: 1, int64: 8, float: 8, array: 4, records: 4 }[type];
  }
}

/** Lays out a struct from the rows that it has seen, and numbers their strings in the order of first use. */
export class StructSurvey {
  private readonly surveys: FieldSurvey[];

  constructor(fields: Field[], strings: Map<string, number>) {
    this.surveys = fields.map((field) => new FieldSurvey(field, strings));
  }

  see(row: PlainRow): void {
    for (const survey of this.surveys) survey.see(row[survey.field.name]!);
  }

  pack(): Struct {
    let size = Math.ceil(this.surveys.filter((survey) => survey.nullable).length / 8);
    let nullBits = 0;
    const fields = this.surveys.map((survey) => {
      const field = survey.pack(size, survey.nullable ? nullBits++ : undefined);
      size += field.size;
      return field;
    });
    return { size, fields };
  }
}

/** An array's item is packed as a struct of one nameless field. */
export function asStruct(field: Pick<Field, 'type'>, item: Value | PlainRow): PlainRow {
  return field.type === 'records' ? (item as PlainRow) : { '': item as Value };
}
