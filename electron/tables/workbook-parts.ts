import { posix } from 'node:path';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { MAX_BYTES, tooLarge } from '../../shared/limits.ts';
import { NOT_CALCULATED } from '../../shared/tables/source/cells.ts';
import { checkSize, type Merge } from '../../shared/tables/source/grid.ts';

/** The XML files of a workbook, for the little that read-excel-file does not tell: merges, failed formulas and leading zeros. */
export class WorkbookParts {
  readonly sheets: { name: string; path: string; isHidden: boolean }[];
  private readonly parts: Record<string, Uint8Array>;

  constructor(bytes: Uint8Array) {
    let size = 0;
    this.parts = unzipSync(bytes, {
      filter({ name, originalSize }) {
        if (!/\.(xml|rels)$/.test(name)) return false;
        if ((size += originalSize) > MAX_BYTES) throw tooLarge();
        return true;
      },
    });
    const links = elements(this.text('xl/_rels/workbook.xml.rels'), 'Relationship');
    this.sheets = elements(this.text('xl/workbook.xml'), 'sheet').flatMap(({ name, id, state = 'visible' }) => {
      const { Target, Type } = links.find((link) => link.Id === id)!;
      if (!Type!.endsWith('/worksheet')) return [];
      return { name: name!, path: posix.resolve('/xl', Target!).slice(1), isHidden: state !== 'visible' };
    });
  }

  /** The workbook again, uncompressed, with failed formulas as text: read-excel-file would take them for empty cells. */
  prepare({ name, path }: WorkbookParts['sheets'][number]): { workbook: Uint8Array; merges: Merge[] } {
    const xml = this.text(path);
    checkExtent(xml, name);
    const merges = elements(xml, 'mergeCell').map(({ ref }) => {
      const [from, to = from] = ref!.split(':').map(address);
      return { top: from!.row, left: from!.column, bottom: to!.row, right: to!.column };
    });
    const revealed = withLeadingZeros(xml, this.paddedWidths())
      .replace(/(<(?:\w+:)?c\s[^<>]*\bt=)"e"/g, '$1"str"')
      .replace(UNCALCULATED, (cell, tag: string, attributes: string, value: string | undefined) => {
        // A formula whose result is empty text has been calculated.
        if (value && attributes.includes('t="str"')) return cell;
        return `<${tag} r="${/\br="(\w+)"/.exec(attributes)?.[1]}" t="str"><v>${NOT_CALCULATED}</v></${tag}>`;
      });
    const others = new Set(this.sheets.map((sheet) => sheet.path));
    const kept = Object.entries(this.parts).filter(([part]) => !others.has(part));
    return { workbook: zipSync({ ...Object.fromEntries(kept), [path]: strToU8(revealed) }, { level: 0 }), merges };
  }

  /** For each cell style, the digits that its number format pads a whole number to, or 0. */
  private paddedWidths(): number[] {
    const styles = strFromU8(this.parts['xl/styles.xml'] ?? new Uint8Array());
    const section = (name: string) => styles.split(new RegExp(`</?(?:\\w+:)?${name}\\b`))[1] ?? '';
    const codes = new Map(elements(section('numFmts'), 'numFmt').map((format) => [format.numFmtId, format.formatCode]));
    return elements(section('cellXfs').replace(/xf(?=\/?>)/g, 'xf '), 'xf').map(({ numFmtId }) => {
      const [digits = ''] = (codes.get(numFmtId) ?? '').replace(/"[^"]*"|\[[^\]]*\]|[\\_*].|[- ()]/g, '').split(';');
      return /^#*(0{2,64})$/.exec(digits)?.[1]?.length ?? 0;
    });
  }

  private text(path: string): string {
    const part = this.parts[path];
    if (!part) throw new Error(`${path} is missing`);
    return strFromU8(part);
  }
}

const UNCALCULATED =
  /<((?:\w+:)?c)(\s[^<>]*)>\s*<(?:\w+:)?f\b[^<>]*>(?:[^<]*<\/(?:\w+:)?f>)?\s*(<(?:\w+:)?v\s*\/>|<(?:\w+:)?v><\/(?:\w+:)?v>)?\s*<\/\1>/g;

const WHOLE_NUMBER =
  /(<(?:\w+:)?c)(\s[^<>]*(?<!\/))(>\s*(?:<(?:\w+:)?f\b[^<>]*>(?:[^<]*<\/(?:\w+:)?f>)?\s*)?<(?:\w+:)?v>)(\d+)(?:\.0+)?(?=<)/g;

/** A 7 in the format `000` becomes the text `007`, as the designer sees it and as a CSV file would have it. */
function withLeadingZeros(xml: string, widths: number[]): string {
  if (!widths.some(Boolean)) return xml;
  return xml.replace(WHOLE_NUMBER, (cell, start: string, attributes: string, middle: string, digits: string) => {
    const width = widths[Number(/\ss="(\d+)"/.exec(attributes)?.[1] ?? 0)] ?? 0;
    if (digits.length >= width || /\st="(?!n")/.test(attributes)) return cell;
    return `${start}${attributes.replace(/\st="n"/, '')} t="str"${middle}${digits.padStart(width, '0')}`;
  });
}

/** read-excel-file fills the whole rectangle up to the farthest value, however few cells there are. */
function checkExtent(xml: string, sheet: string): void {
  let height = 0;
  let width = 0;
  for (const [, reference] of xml.matchAll(/<(?:\w+:)?c\s[^<>]*?\br="(\w+)"[^<>]*(?<!\/)>/g)) {
    const { row, column } = address(reference!);
    height = Math.max(height, row + 1);
    width = Math.max(width, column + 1);
  }
  checkSize(height, width, sheet);
}

function address(reference: string): { row: number; column: number } {
  const digits = reference.search(/\d/);
  let column = 0;
  for (let at = 0; at < digits; at++) column = column * 26 + reference.charCodeAt(at) - 64;
  return { row: Number(reference.slice(digits)) - 1, column: column - 1 };
}

const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

/** The attributes of each element with this name, without their namespaces. */
function elements(xml: string, name: string): Partial<Record<string, string>>[] {
  const unescape = (text: string) =>
    text.replace(/&(#?)(\w+);/g, (entity, isNumber, code: string) =>
      isNumber ? String.fromCodePoint(Number(`0${code}`)) : (ENTITIES[code] ?? entity),
    );
  return Array.from(xml.matchAll(new RegExp(`<(?:\\w+:)?${name}\\s(?:[^<>"']|"[^"]*"|'[^']*')*>`, 'g')), ([tag]) =>
    Object.fromEntries(Array.from(tag.matchAll(/(\w+)=(["'])(.*?)\2/g), ([, key, , value]) => [key, unescape(value!)])),
  );
}
