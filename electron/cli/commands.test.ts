import { Command } from 'commander';
import { expect, test } from 'vitest';
import { COMMAND_MODULES } from './commands.ts';

test.each(COMMAND_MODULES)('the module of %j adds exactly those commands', async (commandNames, load) => {
  const program = new Command();
  (await load())(program);
  expect(program.commands.map((command) => command.name()).sort()).toEqual(commandNames.toSorted());
});
