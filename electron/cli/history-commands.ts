import type { Command } from 'commander';
import { SlotkeeperError } from '../../shared/errors.ts';
import { describeLoss } from '../../shared/guard.ts';
import { msg } from '../../shared/messages/text.ts';
import type { VersionSummary } from '../../shared/model.ts';
import { isLocked } from '../../shared/parameters.ts';
import { isOffsetPath, type Node } from '../../shared/values/node.ts';
import { toPointer } from '../../shared/values/pointer.ts';
import { toTaggedJson } from '../../shared/values/tagged-json.ts';
import type { Game } from '../games/game.ts';
import { readDocument } from '../games/editing/slot-document.ts';
import {
  gameCommand,
  slotCommand,
  resolveSlotId,
  versionNumber,
  warnBeforehand,
  withGame,
  type Options,
} from './game-command.ts';
import { snapshotAll, withVersions } from './guard-commands.ts';
import { formatBrief, failure, localTime, printArray, printColumns, printResult, printWarning } from './output.ts';
import { parseTime, restoreTime } from './timeline-commands.ts';

export function addHistoryCommands(program: Command): void {
  slotCommand(program, 'history', "list a slot's versions, newest first").action(withGame(history));

  slotCommand(program, 'diff', 'show the values that differ between two versions, or two slots')
    .argument('[from]', 'a version (default, with --with: the current one)', versionNumber)
    .argument('[to]', 'a version (default: the current one)', versionNumber)
    .option('--with <slot>', 'take the second version from this slot')
    .option('--exit-code', 'end with 1 if a value differs, and with 2 on a failure')
    .hook('preAction', (command) => {
      const { with: other, exitCode } = command.opts();
      if (command.args.length < 3 && other === undefined) command.error('error: give a version, or --with a slot');
      if (exitCode) failure.status = 2;
    })
    .action(withGame(diff));

  slotCommand(program, 'pin', 'keep a version for good')
    .argument('[version]', 'a version from "history" (default: the current one)', versionNumber)
    .option('--label <text>', 'what to call it (default: what it is called already)')
    .action(withGame(pin));

  slotCommand(program, 'unpin', 'let a version be thinned like any other')
    .argument('<version>', 'a version from "history"', versionNumber)
    .action(withGame(unpin));

  gameCommand(program, 'restore', 'bring back an earlier version of a slot, or a whole linked game as it was at a time')
    .argument('[slot]', 'an id from "list" or, in a store, a name')
    .argument('[version]', 'a version from "history"', versionNumber)
    .option('--time <time>', 'put the whole game back to its last snapshot at or before this time', parseTime)
    .option('--settings', "with --time: also the game's settings")
    .option('--dry-run', 'with --time: only list the files that would change')
    .action(function (_folder: string, slot?: string, version?: number) {
      const { time, dryRun, settings } = this.opts();
      if (time === undefined ? version === undefined : slot !== undefined)
        this.error('error: give either a slot and a version, or --time');
      if (time === undefined && (dryRun || settings)) this.error('error: --dry-run and --settings need --time');
      return (time === undefined ? withGame(restore) : withGame(restoreTime)).call(this);
    });

  program
    .command('snapshot')
    .description("keep a version of each slot that changed in a game's save folder")
    .argument('[folder]', "a game's save folder, or a listed game")
    .option('--all', 'of every listed game')
    .action(function (folder: string | undefined, { all }: { all?: boolean }) {
      if (!all === !folder) this.error('error: give either a folder or --all');
      return all ? snapshotAll(this.optsWithGlobals()) : withGame(snapshot).call(this);
    });
}

function remarks({ changed, restoredFrom, pinned, label, damage, mayBeTorn }: VersionSummary): string {
  const what = restoredFrom === undefined ? changed.join(', ') : `from version ${restoredFrom}`;
  return [what, pinned && '[pinned]', label && `"${label}"`, damage && '[damaged]', mayBeTorn && '[may be incomplete]']
    .filter(Boolean)
    .join(' ');
}

async function history(game: Game, { json }: Options, slot: string): Promise<void> {
  const versions = await game.history(slot);
  if (json) {
    const spelt = ({ version, time, reason, pinned, label }: VersionSummary) =>
      JSON.stringify({ version, time: new Date(time), reason, ...(pinned && { pinned, label }) });
    return printArray(versions.map(spelt));
  }
  const rows = versions.map((one) => [String(one.version), localTime(one.time), one.reason, remarks(one)]);
  printColumns([['VERSION', 'TIME', 'REASON', 'CHANGED'], ...rows]);
}

type Comparing = Options & { with?: string; exitCode?: boolean };

async function diff(game: Game, options: Comparing, slot: string, from?: number, to?: number): Promise<void> {
  const { json, exitCode } = options;
  const other = await resolveSlotId(game, options.with ?? slot);
  const first = await readDocument(game, slot, from);
  const newer = await readDocument(game, other, to);
  const older = other !== slot && game.kind === 'linked' ? first.namedLike(newer) : first;
  const changes = older.diff(newer);
  if (exitCode && changes.length) process.exitCode = 1;
  const problems = changes
    .filter(({ path }) => !isOffsetPath(path))
    .flatMap(({ path: [name = ''] }) => (newer.object(name)?.unreadable ?? older.object(name)?.unreadable) || []);
  const locked = problems.filter(isLocked);
  if (locked[0] && locked.length === changes.length) throw new SlotkeeperError(locked[0].code, locked[0].text);
  for (const { text } of problems) printWarning(text);

  const member = (key: string, node?: Node) => (node ? `,"${key}":${toTaggedJson(node)}` : '');
  if (json) {
    return printArray(
      changes.map(
        ({ path, before, after }) =>
          `{"pointer":${JSON.stringify(toPointer(path))}${member('before', before)}${member('after', after)}}`,
      ),
    );
  }
  if (changes.length === 0) printWarning(msg('No value differs.'));
  printColumns(
    changes.map(({ path, before, after }) => [
      `${before && after ? '~' : after ? '+' : '-'} ${toPointer(path)}`,
      [before, after].flatMap((node) => (node ? formatBrief(node) : [])).join(' → '),
    ]),
  );
}

async function restore(game: Game, options: Options, slotName: string, from: number): Promise<void> {
  const slot = await resolveSlotId(game, slotName);
  await warnBeforehand(game, slot);
  const version = await game.restore(slot, from);
  printResult(options, { version }, `Restored version ${from} of slot ${slot}, as version ${version}.`);
}

async function pin(game: Game, options: Options & { label?: string }, slot: string, chosen?: number): Promise<void> {
  // Reading first gives a linked slot that changed on disk its version.
  const version = chosen ?? (await game.read(slot)).version;
  const label = options.label ?? (await game.history(slot)).find((one) => one.version === version)?.label ?? '';
  await game.pin(slot, version, { pinned: true, label });
  printResult(options, { version }, `Pinned version ${version} of slot ${slot}.`);
}

async function unpin(game: Game, options: Options, slot: string, version: number): Promise<void> {
  await game.pin(slot, version, { pinned: false, label: '' });
  printResult(options, { version }, `Unpinned version ${version} of slot ${slot}.`);
}

async function snapshot(game: Game, options: Options): Promise<void> {
  const findings = (await game.files?.capture()) ?? [];
  const slots = withVersions(findings).map(({ slot }) => slot);
  if (slots.length > 0) await game.storage.fitBudget({ milestones: false });
  const losses = findings.flatMap((finding) => describeLoss(finding) ?? []);
  const missing = (await game.files?.missing({ unreadable: true })) ?? [];
  const unchanged = missing.length + losses.length ? 'No version was kept.' : 'Nothing has changed.';
  const nothing = game.files ? unchanged : 'A store keeps a version of each save by itself.';
  printResult(options, { slots }, slots.length ? `Kept a new version of ${slots.join(', ')}.` : nothing);
  for (const loss of losses) printWarning(loss);
  // A missing folder has been named already.
  for (const { code, text } of missing)
    if (code === 'folder-missing') process.exitCode = 1;
    else printWarning(text);
}
