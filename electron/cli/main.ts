#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { hasCode, toProblem } from '../../shared/errors.ts';
import { loadCatalog } from '../../shared/messages/load.ts';
import { msg, verbatim, type Text } from '../../shared/messages/text.ts';
import { addCommands } from './commands.ts';
import { failure, printError, userLanguage, wantsJson } from './output.ts';
import { addParameterOptions, parameterHint } from './parameters.ts';

const MISUSED = 2;

const HINTS: Record<string, Text> = {
  'backup-password': msg('Set SLOTKEEPER_BACKUP_PASSWORD, or run this in a terminal to be asked for it.'),
  'unsafe-integer': msg('If you know that the game accepts it, add --force.'),
  'other-game': msg('To import it all the same, add --force.'),
  'no-backup': msg('Name one: slotkeeper sync DIR'),
  'password-required': msg('Set SLOTKEEPER_PASSWORD, or run this in a terminal to be asked for it.'),
};

const AFTER_HELP = `
Examples:
  slotkeeper list ./saves
  slotkeeper find ./saves 0 gold
  slotkeeper set ./saves 0 /player/gold 950
  slotkeeper restore ./saves 0 3

Environment:
  SLOTKEEPER_PASSWORD  opens encrypted saves; without it, a terminal asks
  SLOTKEEPER_HOME      where linked folders' history is kept, in place of the app's own folder`;

const { version } = createRequire(import.meta.url)('slotkeeper/package.json') as { version: string };

const program = new Command('slotkeeper')
  .description("List a game's save slots, edit any value in them, and go back to any version.")
  .version(version, '--version', 'print the version of Slotkeeper')
  .option('--json', 'print JSON, for scripts')
  .configureHelp({ showGlobalOptions: true })
  .configureOutput(wantsJson ? { writeErr() {} } : {})
  .showHelpAfterError('(add --help to see the usage)')
  .addHelpText('after', AFTER_HELP)
  .exitOverride();

addParameterOptions(program);

// A reader such as `head` may leave early. Output comes after a command's writes, so none is cut short.
process.stdout.on('error', (error) => {
  if (!hasCode(error, 'EPIPE')) throw error;
  process.exit();
});

function fail(error: unknown): void {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode && MISUSED;
    const message = error.code === 'commander.help' ? 'Give a command.' : error.message.replace(/^error: /, '');
    if (wantsJson && error.exitCode) printError({ code: 'usage', text: verbatim(message) });
  } else {
    const problem = toProblem(error);
    printError(problem, HINTS[problem.code] ?? parameterHint(problem.code));
    process.exitCode = failure.status;
  }
}

/** The installed app runs this module too, and has to know when to exit. */
export const finished = Promise.all([loadCatalog(userLanguage), addCommands(program, process.argv.slice(2))])
  .then(() => program.parseAsync())
  .then(() => {}, fail);
