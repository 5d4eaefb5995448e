import type { Question } from './settings.ts';

/** Where a table lies in its sheet. Rows and columns count from 0. */
export interface SheetLayout {
  header: number;
  /** The header's cells. */
  names: string[];
  typeRow: number | null;
  firstData: number;
  /** In Luban's convention the first column only marks rows, and `#` before a name marks a column of notes. */
  isLuban: boolean;
  questions: Question[];
}
