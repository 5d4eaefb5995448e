import type { Text } from '../../shared/messages/text.ts';
import { say } from '../app/words.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { showDialog } from '../ui/dialogs.ts';

/** What an import or export left out. It stays until it is read, which a toast would not. */
export async function showSkipped(title: string, notes: Text[]): Promise<void> {
  if (notes.length === 0) return;
  await showDialog(() => (
    <Dialog title={title}>
      {notes.map((note, index) => (
        <p key={index}>{say(note)}</p>
      ))}
    </Dialog>
  ));
}
