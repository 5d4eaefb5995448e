import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { hasCode, toProblem } from '../../shared/errors.ts';
import { msg, prefixText } from '../../shared/messages/text.ts';
import { isLockHeld } from '../filesystem/lock.ts';
import type { Catalog, CatalogEntry } from '../games/catalog/catalog.ts';
import { markAsRunning } from '../games/running.ts';
import { ProcessTree } from '../runtime/process-tree.ts';
import { killProcess, TaskThread } from '../runtime/task-thread.ts';
import { getPasswords, onSignal, snapshotGame, warnOfError, warnOfEvent } from './guard-commands.ts';
import { loadCatalog } from './load-catalog.ts';
import { printWarning } from './output.ts';
import { getEnvironmentPassword } from './password.ts';
import { warnOfGames } from './sync-command.ts';

/** In milliseconds. */
const TIMEOUTS = {
  /** Before the game starts, for each of: its lock, its snapshot, and a sync that writes no save. The last two go on. */
  start: 1500,
  /** Before a slow sync is reported. */
  notice: 5000,
  /** For a sync that may replace a save, which must end before the game loads it. */
  apply: 30_000,
  /** For each of the snapshots and the sync after the game. */
  end: 120_000,
  /** For the game's processes to exit after a signal. */
  signal: 10_000,
};

export function addRunCommand(program: Command): void {
  program
    .command('run')
    .description('sync, run a game, keep a version of each of its saves, sync again, and exit as it did')
    .usage('<game> -- <command...>')
    .argument('<game>', "a listed game's name or id, or a save folder")
    .argument('<command...>', 'the program and its arguments')
    .option('--apply', 'first update the slots that only another computer changed')
    .action(run);
}

const endsWithin = (timeoutMs: number, work: Promise<unknown>) =>
  Promise.race([work.then(() => true), sleep(timeoutMs, false, { ref: false })]);

/** The installed command moves Steam's libraries, which would crash it, to other variables. The game gets them back. */
function getGameEnvironment(): NodeJS.ProcessEnv {
  const { SLOTKEEPER_PASSWORD: _, SLOTKEEPER_LD_PRELOAD, SLOTKEEPER_LD_LIBRARY_PATH, ...env } = process.env;
  delete env.SLOTKEEPER_BACKUP_PASSWORD;
  if (SLOTKEEPER_LD_PRELOAD) env.LD_PRELOAD = SLOTKEEPER_LD_PRELOAD;
  if (SLOTKEEPER_LD_LIBRARY_PATH) env.LD_LIBRARY_PATH = SLOTKEEPER_LD_LIBRARY_PATH;
  return env;
}

/** Sets the exit code as a shell would. */
async function runGame(command: string[]): Promise<void> {
  const tree = new ProcessTree();
  const [program = ''] = command;
  // This process outlives the game, to capture what it saves as it ends.
  onSignal((signal) => tree.kill(signal));
  try {
    process.exitCode = await tree.run(command, getGameEnvironment());
  } catch (error) {
    warnOfError(program, error);
    process.exitCode = hasCode(error, 'EACCES') ? 126 : 127;
    return;
  }
  await tree.waitForDescendants(TIMEOUTS.signal).catch((error: unknown) => warnOfError(program, error));
}

/** Undefined if there is nothing to guard, which has been reported. */
async function findGame(catalog: Catalog, name: string): Promise<CatalogEntry | undefined> {
  try {
    // Steam starts this in the game's directory, where a directory may have the game's name.
    return (await catalog.find(name)) ?? (await catalog.resolve(name, { password: getEnvironmentPassword() }));
  } catch (error) {
    printWarning(toProblem(error).text);
    printWarning(
      msg(
        'The game starts all the same, but this command keeps none of its saves. "slotkeeper games" lists the names.',
      ),
    );
    return undefined;
  }
}

async function run(this: Command, name: string, command: string[]): Promise<void> {
  const catalog = await loadCatalog();
  const entry = await findGame(catalog, name);
  await (entry ? runGuardedGame(catalog, entry, command, this.opts<{ apply?: boolean }>().apply) : runGame(command));
}

/** No failure keeps the game from running. */
async function runGuardedGame(catalog: Catalog, entry: CatalogEntry, command: string[], apply?: boolean) {
  const { Runtime } = await import('../runtime/runtime.ts');
  const { readSettings } = await import('../backup/settings.ts');
  const passwords = getPasswords([entry]);
  const runtime = new Runtime(catalog, (event) => warnOfEvent(catalog, event), { onlyGame: entry });
  const backupThread = new TaskThread(catalog.home, { keepAliveMs: 1000 });
  const readBackupSettings = () =>
    Promise.resolve(catalog.home)
      .then(readSettings)
      .catch((error: unknown) => warnOfError(entry.name, error));

  async function sync(timeoutMs: number, options: { apply?: boolean } = {}): Promise<void> {
    const signal = AbortSignal.timeout(timeoutMs);
    const work = backupThread.call('syncBackup', { ...options, passwords, only: entry.id, asked: true }, signal).then(
      ({ games, problem }) => {
        if (signal.aborted) return;
        if (problem) printWarning(prefixText(entry.name, problem.text));
        warnOfGames(games.filter(({ game }) => game === entry.id));
      },
      (error: unknown) => hasCode(error, 'cancelled') || warnOfError(entry.name, error),
    );
    const notice = setTimeout(() => printWarning(msg('Waiting for the backup folder…')), TIMEOUTS.notice);
    if (!(await endsWithin(timeoutMs, work).finally(() => clearTimeout(notice)))) {
      printWarning(
        msg('{name}: the backup folder did not answer in time. The next sync catches up.', { name: entry.name }),
      );
    }
  }

  // A suspended process may hold the lock for hours. The copies that the runtime takes meanwhile need none.
  const isLocked = entry.kind === 'linked' && (await isLockHeld(catalog.getHistoryDirectory(entry.id), TIMEOUTS.start));
  if (isLocked) {
    printWarning(
      msg('Another Slotkeeper is busy with {name}. The game starts now, with the saves that it has.', {
        name: entry.name,
      }),
    );
  }
  await endsWithin(TIMEOUTS.start, runtime.refresh({ passwords }));
  const settings = isLocked ? undefined : await readBackupSettings();
  if (settings?.folder) {
    const mayApply = apply ?? settings.apply;
    const syncing = sync(mayApply ? TIMEOUTS.apply : TIMEOUTS.end, { apply });
    if (!(await endsWithin(TIMEOUTS.start, syncing)) && mayApply) await syncing;
    // The sync may have bound the game to a directory.
    void runtime.refresh();
  }
  await markAsRunning(catalog.getFilePath(entry.id, ''), runGame(command));
  const deadline = AbortSignal.timeout(TIMEOUTS.end);
  // A blocked thread means that the game's directory hangs, so the last snapshot would block this thread too.
  if (!(await runtime.close(TIMEOUTS.end))) killProcess();
  const latestEntry = await catalog.get(entry.id).catch(() => entry);
  if (entry.kind === 'linked') await snapshotGame(catalog, latestEntry, deadline);
  if ((await readBackupSettings())?.folder) await sync(TIMEOUTS.end);
  if (!(await backupThread.close())) killProcess();
}
