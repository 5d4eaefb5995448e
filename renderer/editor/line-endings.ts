import { diffArrays } from 'diff';

const LINE_ENDING = /\r\n|\r|\n/g;
/** Bounds the diff of a text that was replaced as a whole. Its lines are then paired by index. */
const MAX_EDIT_LENGTH = 2000;

/**
 * A text area normalizes every line ending to LF. Gives each line of `edited` the ending that it has in `original`, and
 * an inserted line that of the preceding line.
 */
export function restoreLineEndings(original: string, edited: string): string {
  const endings = original.match(LINE_ENDING) ?? [];
  const [originalLines, editedLines] = [original.split(LINE_ENDING), edited.split(LINE_ENDING)];
  const changes = diffArrays(originalLines, editedLines, { maxEditLength: MAX_EDIT_LENGTH });
  const originalIndexes: (number | undefined)[] = changes ? [] : [...editedLines.keys()];
  let nextIndex = 0;
  let removedIndexes: number[] = [];
  for (const { added, removed, value } of changes ?? []) {
    // A modified line appears as a removal followed by an addition.
    const indexes = value.map(() => (added ? removedIndexes.shift() : nextIndex++));
    removedIndexes = removed ? (indexes as number[]) : [];
    if (!removed) for (const index of indexes) originalIndexes.push(index);
  }
  let ending = endings[0] ?? '\n';
  const lines = editedLines.map((line, index) => {
    ending = endings[originalIndexes[index] ?? -1] ?? ending;
    return index === editedLines.length - 1 ? line : line + ending;
  });
  return lines.join('');
}
