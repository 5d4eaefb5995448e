import { hasCode } from '../../shared/errors.ts';
import { formatError, t } from '../app/words.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { showDialog } from '../ui/dialogs.ts';

/**
 * Runs `edit`, and on `unsafe-integer` offers to run it again with the user's consent. It does not await the dialog, so
 * that the input closes instead of committing again when it loses the focus.
 */
export async function editWithIntegerConsent(edit: (isForced: boolean) => Promise<void>): Promise<void> {
  try {
    await edit(false);
  } catch (error) {
    if (!hasCode(error, 'unsafe-integer')) throw error;
    void showDialog<true>((close) => (
      <Dialog
        title={t('The game may reject this number')}
        submit={{ label: t('Use it anyway'), danger: true, run: () => edit(true).then(() => close(true)) }}
      >
        <p>{formatError(error)}</p>
      </Dialog>
    ));
  }
}
