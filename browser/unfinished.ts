// A page cannot finish a write once it is left, and only saves are journaled, so the player is asked to stay, and the next page is told.

let underWay = 0;

const askToStay = (event: Event) => event.preventDefault();

/** A worker has none, and a frame may be denied it. */
function withNotes(work: (notes: Storage) => void): void {
  try {
    work(sessionStorage);
  } catch {
    // The question before leaving must do.
  }
}

const getNoteKey = (name: string) => `slotkeeper:${name}:saving`;

/** Whether this tab's previous page was left during a write to the store `name`. */
export function takeInterruptionNote(name: string): boolean {
  let wasInterrupted = false;
  withNotes((notes) => {
    wasInterrupted = !underWay && notes.getItem(getNoteKey(name)) !== null;
    if (wasInterrupted) notes.removeItem(getNoteKey(name));
  });
  return wasInterrupted;
}

/** Returns the way to announce a write. */
export function guardLeaving(name: string): (write: Promise<unknown>) => void {
  const note = getNoteKey(name);
  let own = 0;
  function finish(): void {
    if (--underWay === 0) removeEventListener('beforeunload', askToStay);
    if (--own === 0) withNotes((notes) => notes.removeItem(note));
  }
  return (write) => {
    if (underWay++ === 0) addEventListener('beforeunload', askToStay);
    if (own++ === 0) withNotes((notes) => notes.setItem(note, '1'));
    write.then(finish, finish);
  };
}
