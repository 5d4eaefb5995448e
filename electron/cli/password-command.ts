import type { Command } from 'commander';
import { SlotkeeperError } from '../../shared/errors.ts';
import { msg } from '../../shared/messages/text.ts';
import { setStorePassword } from '../games/store-game/store-game.ts';
import { gameCommand, withGame } from './game-command.ts';
import { inUserLanguage, print } from './output.ts';
import { askPassword } from './password.ts';

/** Never an argument, which other users of the computer could read. */
export async function newPassword(remove = '--remove'): Promise<string> {
  if (process.env.SLOTKEEPER_NEW_PASSWORD) return process.env.SLOTKEEPER_NEW_PASSWORD;
  const typed = process.stdin.isTTY ? await askPassword(msg('New password: ')) : '';
  if (!typed) {
    throw new SlotkeeperError(
      'invalid-value',
      msg('No new password was given. Set SLOTKEEPER_NEW_PASSWORD, type it in a terminal, or add {remove}.', {
        remove,
      }),
    );
  }
  if (typed === (await askPassword(msg('Once more: ')))) return typed;
  throw new SlotkeeperError('invalid-value', msg('The two passwords differ. Nothing was changed.'));
}

export function addPasswordCommand(program: Command): void {
  gameCommand(program, 'password', "set or change a store's password, with all its history")
    .option('--remove', 'remove the password')
    .action(
      withGame<[], { remove?: boolean }>(async (game, { remove, json }) => {
        await setStorePassword(game, remove || !game.native ? undefined : await newPassword());
        const done = remove ? msg('The store has no password.') : msg('The password is set.');
        print(json ? JSON.stringify({ encrypted: !remove }) : inUserLanguage(done));
      }),
    );
}
