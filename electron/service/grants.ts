import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import { SlotkeeperError } from '../../shared/errors.ts';
import type { Grant, Use } from '../../shared/ipc/fields.ts';
import { msg } from '../../shared/messages/text.ts';

/** The paths that the user picked. The page gets a token for each, and so cannot name any other file. */
export class Grants {
  readonly #paths = new Map<string, string>();

  add(use: Use, path: string): Grant {
    const file = `${use}:${randomUUID()}`;
    this.#paths.set(file, path);
    return { file, name: basename(path) };
  }

  pathOf(file: string): string {
    const path = this.#paths.get(file);
    if (path !== undefined) return path;
    throw new SlotkeeperError(
      'refused',
      msg('Refused: this file was not picked in a dialog or dropped on the window.'),
    );
  }
}
