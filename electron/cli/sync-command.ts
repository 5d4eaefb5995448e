import { once } from 'node:events';
import { Argument, InvalidArgumentError, Option, type Command } from 'commander';
import {
  describeWarning,
  getChangeId,
  PRUNED_NOTICE,
  type BackupStatus,
  type Choice,
  type IncomingChange,
} from '../../shared/backup.ts';
import { describeOtherCopies, describeRepair, describeRetirement, describeSeparation } from '../../shared/backup.ts';
import { withLocation, hasCode, SlotkeeperError } from '../../shared/errors.ts';
import type { GuardEvent } from '../../shared/guard.ts';
import { joinSentences, msg, type Text } from '../../shared/messages/text.ts';
import type { Catalog, CatalogEntry } from '../games/catalog/catalog.ts';
import type { Options } from './game-command.ts';
import { findGame } from './link-commands.ts';
import { loadCatalog } from './load-catalog.ts';
import { formatCount, localTime, printResult, printWarning } from './output.ts';
import { newPassword } from './password-command.ts';
import { askPassword, getEnvironmentPassword } from './password.ts';

/** A share that does not answer must not keep a game from starting. */
const TIMEOUT_MS = 120_000;

interface SyncOptions extends Options {
  apply?: boolean;
  alwaysApply?: 'on' | 'off';
  budget?: number;
  check?: boolean;
  retire?: string;
  separate?: string;
  setPassword?: boolean;
  removePassword?: boolean;
}

function gigabytes(text: string): number {
  if (Number(text) > 0 && Number.isFinite(Number(text))) return Math.ceil(Number(text) * 1e9);
  throw new InvalidArgumentError('Give a number of gigabytes, such as 10 or 0.5.');
}

export function addSyncCommands(program: Command): void {
  program
    .command('sync')
    .description('keep a version of every game, then exchange versions with the backup folder')
    .argument('[dir]', 'makes this the backup folder: a path, or rclone:REMOTE:PATH (default: the one chosen before)')
    .option('--apply', 'update the slots that only another computer changed')
    .addOption(new Option('--always-apply <state>', 'do so from now on, also in run and watch').choices(['on', 'off']))
    .option('--budget <gigabytes>', 'what the backup folder may hold from now on', gigabytes)
    .option('--check', 'read the history and its backup in full, and repair each from the other')
    .option('--retire <computer>', 'take over the versions of a computer that is no longer used, and remove its files')
    .option('--separate <game>', 'stop exchanging its saves with a different game of its name on another computer')
    .option('--set-password', "set or change the folder's password, before anything is copied")
    .addOption(new Option('--remove-password', "remove the folder's password").conflicts('setPassword'))
    .action(sync);

  program
    .command('keep')
    .description("settle a slot that another computer changed: keep this computer's save, or the other's")
    .argument('<game>', "a listed game's name or id")
    .argument('<slot>')
    .addArgument(new Argument('<whose>').choices(['mine', 'theirs']))
    .action(keep);
}

const loadSync = () => import('../backup/index.ts');

function describe(change: IncomingChange): Text {
  const { kind, slot, mine, theirs } = change;
  const special = describeWarning(change, slot);
  if (special) {
    const command = `slotkeeper keep GAME ${slot} mine|theirs`;
    if (change.hold === 'unconfirmed') {
      return msg('{special} If so, "{command}" chooses. If not, run "slotkeeper sync --separate GAME".', {
        special,
        command,
      });
    }
    return msg('{special} "{command}" chooses.', { special, command });
  }
  const [here, there] = [localTime(mine.time), localTime(theirs.time)];
  if (kind === 'conflict') {
    return msg(
      '{slot} was changed here (version {version}, {here}) and on {computer} (version {otherVersion}, {there}). "slotkeeper keep" chooses.',
      { slot, version: mine.version, here, computer: theirs.computer, otherVersion: theirs.version, there },
    );
  }
  if (kind === 'deleted') {
    return msg('{slot} was deleted on another computer. --apply moves it to the trash.', { slot });
  }
  if (kind === 'new') {
    return msg("{slot} from {computer} ({there}) is not among the game's files yet. --apply puts it in place.", {
      slot,
      computer: theirs.computer,
      there,
    });
  }
  return msg('{computer} has a newer {slot} ({there}). --apply or "slotkeeper keep" takes it.', {
    computer: theirs.computer,
    slot,
    there,
  });
}

export function warnOfGames(games: BackupStatus['games']): void {
  for (const { game, name, changes, unplaced, waiting, problem } of games) {
    const notes = [
      problem?.text,
      unplaced !== undefined &&
        msg(
          'It has no folder on this computer yet. Save once in the game and sync again, or give it one: slotkeeper link FOLDER --to {game}',
          { game },
        ),
      waiting > 0 &&
        msg('Waiting for {fileCount, plural, one {# file} other {# files}} in the backup folder to arrive whole.', {
          fileCount: waiting,
        }),
      ...changes.map(describe),
    ];
    for (const text of notes) if (text) printWarning(withLocation(name, new SlotkeeperError('note', text)).text);
  }
}

export function warnOfBackup({ changes, problem }: Extract<GuardEvent, { type: 'backup' }>): void {
  if (problem) printWarning(problem.text);
  for (const { name, change } of changes)
    printWarning(withLocation(name, new SlotkeeperError('note', describe(change))).text);
}

/** Opens the folder with the password in the environment or, if it has none, gives it that one or `wanted`. */
async function choose(catalog: Catalog, folder: string, wanted?: string): Promise<void> {
  const { setBackupDirectory } = await loadSync();
  const password = process.env.SLOTKEEPER_BACKUP_PASSWORD || undefined;
  await setBackupDirectory(catalog, folder, password, wanted).catch(async (error: unknown) => {
    if (!hasCode(error, 'backup-password') || !process.stdin.isTTY) throw error;
    await setBackupDirectory(catalog, folder, await askPassword());
  });
}

async function sync(this: Command, folder: string | undefined): Promise<void> {
  const { apply, alwaysApply, budget, check, retire, separate, setPassword, removePassword, ...options } =
    this.optsWithGlobals<SyncOptions>();
  const catalog = await loadCatalog();
  const {
    backupStatus,
    changeSettings,
    getActiveSettings,
    getLocation,
    setBackupPassword,
    snapshotChanged,
    syncGames,
  } = await loadSync();
  const wanted = setPassword ? await newPassword('--remove-password') : undefined;
  if (folder !== undefined) await choose(catalog, folder, wanted);
  const settings = getActiveSettings(catalog.home);
  const [chosen, { lock }] = [getLocation(settings), settings];
  /** Another computer may have changed the password. */
  const unlocked = <Result>(work: () => Promise<Result>) =>
    work().catch((error: unknown) => {
      if (!hasCode(error, 'backup-password')) throw error;
      return choose(catalog, chosen).then(work);
    });
  if (setPassword || removePassword) await unlocked(() => setBackupPassword(catalog.home, wanted));
  else if (!lock && process.env.SLOTKEEPER_BACKUP_PASSWORD) await choose(catalog, chosen);
  if (budget) await changeSettings(catalog.home, { budget });
  if (alwaysApply) await changeSettings(catalog.home, { apply: alwaysApply === 'on' });
  const failures = await snapshotChanged(catalog, getEnvironmentPassword);
  for (const { text } of failures) printWarning(text);
  if (separate !== undefined) {
    const [{ separateGame }, { id }] = [await loadSync(), await findGame(catalog, separate)];
    await unlocked(() => separateGame(catalog, id, { passwordOf: getEnvironmentPassword }));
    printWarning(describeSeparation());
  }
  const run = () => syncGames(catalog, { apply, asked: true, thorough: check, passwordOf: getEnvironmentPassword });
  const { sent, received, applied, repaired, broughtBack } = await unlocked(run);
  if (repaired > 0) printWarning(describeRepair(repaired));
  if (retire !== undefined) {
    const { retireComputer } = await loadSync();
    printWarning(describeRetirement(await retireComputer(catalog, retire, { passwordOf: getEnvironmentPassword })));
  }
  const { games, problem, unprotected, thinned, computers } = (await backupStatus(catalog)) as BackupStatus;
  for (const name of broughtBack) printWarning(msg('Brought back {name}.', { name }));
  warnOfGames(games);
  if (thinned) printWarning(joinSentences(PRUNED_NOTICE, !problem && describeOtherCopies(computers)));
  for (const one of [problem, unprotected]) if (one) printWarning(one.text);
  if (problem || unprotected || failures.length > 0 || games.some((game) => game.problem)) process.exitCode = 1;
  const conflicts = games.flatMap(({ game, changes }) => {
    const slots = new Set(changes.filter(({ kind }) => kind === 'conflict').map(({ slot }) => slot));
    return Array.from(slots, (slot) => ({ game, slot }));
  });
  const sentence = `Sent ${formatCount(sent, 'version')}, received ${received}, and updated ${formatCount(applied, 'slot')}.`;
  printResult(options, { sent, received, applied, conflicts, ...(check && { repaired }) }, sentence);
}

async function keep(this: Command, name: string, slot: string, choice: Choice): Promise<void> {
  const catalog = await loadCatalog();
  const { answerChanges, backupStatus } = await loadSync();
  const entry = await catalog.find(name);
  const changes = (await backupStatus(catalog))?.games.find(({ game }) => game === entry?.id)?.changes;
  const change = changes?.find((one) => one.slot === slot);
  if (!entry || !change) {
    throw new SlotkeeperError(
      'no-offer',
      msg('No other computer has a save of {slot} in {name} to choose. "slotkeeper sync" lists those that it has.', {
        slot,
        name,
      }),
    );
  }
  await answerChanges(catalog, entry.id, [getChangeId(change)], choice, getEnvironmentPassword());
  await syncAround(catalog, entry);
  const whose = choice === 'mine' ? 'this computer' : change.theirs.computer;
  printResult(
    this.optsWithGlobals<Options>(),
    { game: entry.id, slot, kept: choice },
    `${slot} is as ${whose} has it.`,
  );
}

/** Syncs one game, if there is a backup folder. A failure is said, and stops nothing. */
async function syncAround(catalog: Catalog, { id, name }: CatalogEntry, apply?: boolean): Promise<void> {
  try {
    const { backupStatus, readSettings, syncGames } = await loadSync();
    if (!readSettings(catalog.home)?.folder) return;
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    await Promise.race([
      syncGames(catalog, { apply, only: id, asked: true, passwordOf: getEnvironmentPassword, signal }),
      once(signal, 'abort'),
    ]);
    signal.throwIfAborted();
    warnOfGames((await backupStatus(catalog))?.games.filter(({ game }) => game === id) ?? []);
  } catch (error) {
    printWarning(withLocation(name, error).text);
  }
}
