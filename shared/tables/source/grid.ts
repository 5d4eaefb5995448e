import { msg, type Text } from '../../messages/text.ts';
import { createCellError } from './cell-location.ts';
import type { TableSettings } from './settings.ts';

const MAX_ROWS = 5_000_000;
const MAX_COLUMNS = 16_384;
const MAX_CELLS = 100_000_000;
const BLOCK_BITS = 10;
const BLOCK_ROWS = 1 << BLOCK_BITS;

/** Merged cells, from 0, with both ends included. */
export interface Merge {
  top: number;
  left: number;
  bottom: number;
  right: number;
}

/** Where a grid came from. */
export type Origin = Pick<TableSettings, 'sheet' | 'encoding' | 'separator'>;

/** The cells of many rows as one string. `rows` points into `cells`, and `cells` into `text`. */
interface Block {
  text: string;
  cells: Uint32Array;
  rows: Uint32Array;
}

/** A sheet's cells as text, counted from 0. It takes the size of the text and four bytes for each cell. */
export class Grid {
  /** Says that this sheet was chosen among several. */
  note?: Text;
  height = 0;
  width = 0;
  private readonly blocks: Block[] = [];
  private pending: string[][] = [];

  constructor(
    readonly origin: Origin,
    readonly merges: Merge[] = [],
  ) {}

  add(row: string[]): void {
    const cells = row.some((cell) => cell.trim()) ? [...row] : [];
    while (cells.at(-1) === '') cells.pop();
    this.width = Math.max(this.width, cells.length);
    this.height++;
    checkSize(this.height, this.width, this.origin.sheet);
    if (this.pending.push(cells) === BLOCK_ROWS) this.seal();
  }

  cell(row: number, column: number): string {
    return this.exact(row, column).trim();
  }

  /** With the spaces at its ends, which only text keeps. */
  exact(row: number, column: number): string {
    const block = this.blocks[row >> BLOCK_BITS];
    if (!block) return this.pending[row - this.blocks.length * BLOCK_ROWS]?.[column] ?? '';
    const inBlock = row & (BLOCK_ROWS - 1);
    const cell = block.rows[inBlock]! + column;
    return cell < block.rows[inBlock + 1]! ? block.text.slice(block.cells[cell], block.cells[cell + 1]) : '';
  }

  row(row: number): string[] {
    return Array.from({ length: this.width }, (_, column) => this.cell(row, column));
  }

  /** The number of columns up to the row's last filled cell. */
  extent(row: number): number {
    const block = this.blocks[row >> BLOCK_BITS];
    if (!block) return this.pending[row - this.blocks.length * BLOCK_ROWS]?.length ?? 0;
    const inBlock = row & (BLOCK_ROWS - 1);
    return block.rows[inBlock + 1]! - block.rows[inBlock]!;
  }

  private seal(): void {
    const rows = new Uint32Array(BLOCK_ROWS + 1);
    const texts: string[] = [];
    this.pending.forEach((row, index) => (rows[index + 1] = texts.push(...row)));
    const cells = new Uint32Array(texts.length + 1);
    texts.forEach((text, index) => (cells[index + 1] = cells[index]! + text.length));
    this.blocks.push({ text: texts.join(''), cells, rows });
    this.pending = [];
  }
}

export function checkSize(height: number, width: number, sheet?: string): void {
  if (height <= MAX_ROWS && width <= MAX_COLUMNS && height * width <= MAX_CELLS) return;
  throw createCellError(
    'too-large',
    { sheet },
    msg('The table is past the limit of {maxRows} rows, {maxColumns} columns or {maxCells} cells.', {
      maxRows: MAX_ROWS,
      maxColumns: MAX_COLUMNS,
      maxCells: MAX_CELLS,
    }),
  );
}
