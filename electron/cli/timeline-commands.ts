import { InvalidArgumentError, type Command } from 'commander';
import { WHOLE_CARD_WARNING } from '../../shared/emulators.ts';
import { SlotkeeperError } from '../../shared/errors.ts';
import { formatLocation } from '../../shared/location-name.ts';
import { msg } from '../../shared/messages/text.ts';
import { ACTIVITY_WARNINGS } from '../../shared/timeline.ts';
import type { Game } from '../games/game.ts';
import type { LinkedGame } from '../games/linked-game/linked-game.ts';
import { gameCommand, warnOfSteamCloud, withGame, type Options } from './game-command.ts';
import { formatCount, localTime, print, printArray, printColumns, printResult, printWarning } from './output.ts';

const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(?::(\d\d)(?:[.,](\d+))?)?(Z|[+-]\d\d(?::?\d\d)?)?)?$/i;
const MAX_LISTED_CHANGES = 3;

/** A time that ends with its seconds includes that whole second, so that a time copied from `timeline` selects its row. */
export function parseTime(text: string): number {
  const [, date = '', minutes = '00:00', seconds, fraction, offset = ''] = ISO_TIME.exec(text) ?? [];
  const milliseconds = fraction?.padEnd(3, '0').slice(0, 3) ?? (seconds ? '999' : '000');
  const zone = offset.toUpperCase().replace(/^([+-]\d\d):?(\d\d)?$/, (_, hours, rest = '00') => `${hours}:${rest}`);
  const time = Date.parse(`${date}T${minutes}:${seconds ?? '00'}.${milliseconds}${zone}`);
  // `Date.parse` takes February 30 for a day in March.
  if (!Number.isNaN(time) && new Date(date).toISOString().startsWith(date)) return time;
  throw new InvalidArgumentError('Give a time in ISO 8601, such as 2026-03-17T20:30. Without an offset it is local.');
}

export function addTimelineCommands(program: Command): void {
  gameCommand(program, 'timeline', "list a linked game's snapshots, newest first").action(withGame(printTimeline));

  gameCommand(program, 'extract', "write a linked game's saves as plain files, laid out as in its save folder")
    .argument('<directory>', 'where to write them, or a name that ends with .zip')
    .option('--time <time>', 'the last snapshot at or before this time (default: now)', parseTime)
    .option('--slot <slot>', 'only this slot')
    .action(withGame(extractFiles));
}

function getTimeline(game: Game): LinkedGame['timeline'] {
  if (game.kind === 'linked') return (game as LinkedGame).timeline;
  throw new SlotkeeperError(
    'wrong-kind',
    msg('Only a linked game has a timeline. For a store, use "history", "restore" with a version, or "export".'),
  );
}

async function printTimeline(game: Game, { json }: Options): Promise<void> {
  const timeline = getTimeline(game);
  await game.files?.snapshot();
  if (!json) while (await timeline.updateSummaries());
  const snapshots = await timeline.listSnapshots();
  if (json) return printArray(snapshots.map(({ time, changes }) => JSON.stringify({ time: new Date(time), changes })));
  const rows = snapshots.map(({ time, summary, mark, changes, otherComputerName }) => {
    // A regrouping ends a slot without deleting its files, but may coincide with a deletion.
    const absenceLabel = summary.isRegrouping ? '(ended)' : '(deleted)';
    const slots = changes
      .slice(0, MAX_LISTED_CHANGES)
      .map(({ slot, version }) => `${slot} ${version ? `#${version}` : absenceLabel}`);
    if (changes.length > slots.length) slots.push(`${changes.length - slots.length} more`);
    const remarks = [
      mark?.pinned && '[pinned]',
      mark?.label && `"${mark.label}"`,
      otherComputerName && `[on ${otherComputerName}]`,
      summary.isLoss && '[loss]',
      summary.isEstimated && '[estimated]',
    ];
    const reason = summary.isRegrouping ? 'regroup' : summary.reason;
    return [
      localTime(time),
      reason,
      formatLocation(summary.facts?.location ?? ''),
      [slots.join(', '), ...remarks].filter(Boolean).join(' '),
    ];
  });
  printColumns([['TIME', 'REASON', 'PLACE', 'CHANGED'], ...rows]);
}

export type RestoreTimeOptions = { time: number; dryRun?: boolean; settings?: boolean };

export async function restoreTime(game: Game, options: Options & RestoreTimeOptions): Promise<void> {
  const { time, dryRun, json, settings: includesSettings } = options;
  const timeline = getTimeline(game);
  const result = dryRun
    ? { ...(await timeline.previewRestore({ time }, { includesSettings })), undoTime: undefined }
    : await timeline.restore({ time }, { includesSettings });
  if (result.files.length > 0 && (await timeline.detectActivity()) === 'running')
    printWarning(ACTIVITY_WARNINGS.running);
  const { files, warnings, hasOtherSettings, undoTime } = result;
  if (result.isWholeCard) printWarning(WHOLE_CARD_WARNING);
  for (const warning of warnings) printWarning(warning);
  if (!dryRun && files.some(({ action }) => action === 'create')) warnOfSteamCloud(game);
  if (json) return print(JSON.stringify({ files }));
  printColumns(files.map(({ action, path }) => [action, path]));
  if (files.length === 0) print('The saves are already as they were at that time.');
  else if (undoTime === undefined) print(`${formatCount(files.length, 'file')} would change.`);
  else {
    const undoOptions = `--time ${new Date(undoTime).toISOString()}${includesSettings ? ' --settings' : ''}`;
    print(`Changed ${formatCount(files.length, 'file')}. To undo it, restore with ${undoOptions}`);
  }
  if (hasOtherSettings && !includesSettings)
    print('The settings differed too, and stay as they are. Add --settings to include them.');
}

async function extractFiles(
  game: Game,
  options: Options & { time?: number; slot?: string },
  directory: string,
): Promise<void> {
  const { time = Infinity, slot } = options;
  const { files, warnings } = await getTimeline(game).extractSnapshot({ time }, directory, { slot });
  for (const warning of warnings) printWarning(warning);
  printResult(options, { files }, `Wrote ${formatCount(files.length, 'file')} to ${directory}.`);
}
