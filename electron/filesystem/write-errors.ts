import { SlotkeeperError } from '../../shared/errors.ts';
import { msg } from '../../shared/messages/text.ts';

/** The game wrote a file after it was listed. The caller that listed it starts over. */
export function fileChanged(path: string): SlotkeeperError {
  return new SlotkeeperError(
    'file-changed',
    msg('{path} keeps changing, so it was left alone. Try again when the game has finished saving.', { path }),
  );
}

export function readBackDiffers(): SlotkeeperError {
  return new SlotkeeperError(
    'read-back',
    msg('The new file did not read back as it was meant, so the save was left as it is.'),
  );
}
