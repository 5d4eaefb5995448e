import { strToU8, zipSync } from 'fflate';
import { columnLetter } from '../../../shared/tables/source/cell-location.ts';

const escape = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');

function cellXml(cell, reference) {
  if (cell === null) return '';
  if (typeof cell === 'number') return `<c r="${reference}"><v>${cell}</v></c>`;
  if (typeof cell === 'boolean') return `<c r="${reference}" t="b"><v>${Number(cell)}</v></c>`;
  if (typeof cell === 'string') return `<c r="${reference}" t="inlineStr"><is><t>${escape(cell)}</t></is></c>`;
  return `<c r="${cell.at ?? reference}" ${cell.attributes ?? ''}>${cell.xml}</c>`;
}

function sheetXml({ rows, merges = [] }) {
  const data = rows.map(
    (row, at) =>
      `<row r="${at + 1}">${row.map((cell, x) => cellXml(cell, columnLetter(x + 1) + (at + 1))).join('')}</row>`,
  );
  const merged = merges.map((range) => `<mergeCell ref="${range}"/>`);
  return `<worksheet><sheetData>${data.join('')}</sheetData><mergeCells>${merged.join('')}</mergeCells></worksheet>`;
}

/** An XLSX file from `{ name, rows, merges, state }`. A cell is a value or `{ attributes, xml }`. Style 1 is a date, 2 is `000`. */
export function workbook(...sheets) {
  const relation = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
  const listed = sheets.map(
    ({ name = 'Items', state = 'visible' }, at) =>
      `<sheet name="${escape(name)}" sheetId="${at + 1}" state="${state}" r:id="s${at}"/>`,
  );
  const links = sheets.map(
    (_, at) => `<Relationship Id="s${at}" Type="${relation}/worksheet" Target="worksheets/${at}.xml"/>`,
  );
  links.push(`<Relationship Id="styles" Type="${relation}/styles" Target="styles.xml"/>`);
  const parts = {
    'xl/workbook.xml': `<workbook xmlns:r="${relation}"><sheets>${listed.join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${links.join('')}</Relationships>`,
    'xl/styles.xml': `<styleSheet><numFmts count="1"><numFmt numFmtId="164" formatCode="000"/></numFmts>
      <cellStyleXfs><xf numFmtId="0"/></cellStyleXfs>
      <cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="164"/></cellXfs></styleSheet>`,
    ...Object.fromEntries(sheets.map((sheet, at) => [`xl/worksheets/${at}.xml`, sheetXml(sheet)])),
  };
  return zipSync(Object.fromEntries(Object.entries(parts).map(([path, xml]) => [path, strToU8(xml)])));
}
