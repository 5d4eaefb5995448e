import type { Command } from 'commander';
import { withLocation, hasCode, SlotkeeperError, toProblem } from '../../shared/errors.ts';
import type { HealthIssue } from '../../shared/health.ts';
import { formatText } from '../../shared/messages/format.ts';
import { msg } from '../../shared/messages/text.ts';
import type { Catalog, CatalogEntry } from '../games/catalog/catalog.ts';
import type { Options } from './game-command.ts';
import { loadCatalog } from './load-catalog.ts';
import { inUserLanguage, print, toPrintable, printArray, printWarning } from './output.ts';
import { getEnvironmentPassword } from './password.ts';

export function addStatusCommand(program: Command): void {
  program
    .command('status')
    .description('list the open health issues, and exit with 1 if there is one')
    .argument('[game]', "a listed game's name or id, or its save folder (default: all games)")
    .option('--dismiss', 'dismiss the issues after listing them')
    .action(showStatus);
}

async function selectGames(catalog: Catalog, name: string | undefined): Promise<CatalogEntry[]> {
  if (name === undefined) return (await catalog.list()).filter(({ removed }) => !removed);
  const entry = await catalog.find(name);
  if (entry) return [entry];
  throw new SlotkeeperError('no-game', msg('{name} is not the name, id or folder of a known game.', { name }));
}

/** A slot's name is a file's, and must stay text when the command is pasted into a shell. */
function quoteArgument(text: string): string {
  if (/^[\w./][\w./@-]*$/.test(text)) return text;
  return /^[\p{L}\p{N}][\p{L}\p{N} _./@()-]*$/u.test(text) ? `"${text}"` : 'SLOT';
}

/** The command that carries out the issue's recovery. */
function getRecoveryCommand(game: string, { slot, recovery }: HealthIssue): string | undefined {
  const target = `${game} ${quoteArgument(slot ?? '')}`;
  if (recovery?.action === 'restore') return `slotkeeper restore ${target} ${recovery.version}`;
  return recovery?.action === 'undelete' ? `slotkeeper undelete ${target}` : undefined;
}

async function showStatus(this: Command, name: string | undefined): Promise<void> {
  const { json, dismiss } = this.optsWithGlobals<Options & { dismiss?: boolean }>();
  const catalog = await loadCatalog();
  const { getHealthDirectory, snapshotAndCheck } = await import('../games/health/overview.ts');
  const { dismissIssues, getOpenIssues, readHealthRecord, reportIssues } = await import('../games/health/record.ts');

  const entries = await selectGames(catalog, name);
  for (const entry of entries) {
    const directory = getHealthDirectory(catalog, entry.id);
    try {
      await snapshotAndCheck(catalog, entry, { password: getEnvironmentPassword() });
    } catch (error) {
      // A locked store is at no risk, but its stored issues may be out of date.
      if (hasCode(error, 'password-required', 'wrong-password')) printWarning(withLocation(entry.name, error).text);
      else await reportIssues(directory, ['capture'], [{ kind: 'capture', text: toProblem(error).text }]);
    }
  }

  const rows: { entry?: CatalogEntry; issue: HealthIssue }[] = [];
  for (const entry of name === undefined ? [undefined, ...entries] : entries) {
    const directory = getHealthDirectory(catalog, entry?.id);
    const issues = getOpenIssues(readHealthRecord(directory));
    for (const issue of issues) rows.push({ entry, issue });
    if (dismiss)
      await dismissIssues(
        directory,
        issues.map(({ id }) => id),
      );
  }
  if (rows.length > 0 && !dismiss) process.exitCode = 1;

  if (json) {
    const objects = rows.map(({ entry, issue: { slot, kind, text, recovery } }) => ({
      game: entry?.id ?? null,
      name: entry?.name ?? null,
      slot: slot ?? null,
      kind,
      message: formatText(text),
      lastGood: recovery?.action === 'restore' ? recovery.version : undefined,
    }));
    return printArray(objects.map((object) => JSON.stringify(object)));
  }
  for (const { entry, issue } of rows) {
    print(toPrintable(`${entry ? `${entry.name}: ` : ''}${inUserLanguage(issue.text)}`));
    const command = entry && getRecoveryCommand(entry.id, issue);
    if (command) print(`  ${toPrintable(command)}`);
  }
  if (rows.length === 0) print(inUserLanguage(msg('No open health issue.')));
  else if (dismiss)
    print(
      inUserLanguage(
        msg('Dismissed {issueCount, plural, one {# issue} other {# issues}}.', { issueCount: rows.length }),
      ),
    );
}
