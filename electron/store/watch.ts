// Polls, because a watch for each of 10,000 slots is costly, and because a watch dies with a folder that is deleted.
import { STANDING } from '../../shared/saves/types.ts';
import type { DiskBackend } from './backend.ts';
import { statPath } from '../filesystem/disk.ts';

const INTERVAL = 200;

/** Writers touch `saveData/`. Sync tools do not, so each poll also looks into this many slots, in turn. */
const SLOTS_A_POLL = 25;

function stamp(path: string): string {
  const found = statPath(path);
  return found ? `${found.ino} ${found.mtimeMs} ${found.ctimeMs}` : '';
}

export function watchStore(backend: DiskBackend, onChange: () => void, onError: (error: unknown) => void): () => void {
  const overall = () => stamp(backend.at('saveData')) + stamp(backend.at('trash'));
  const stamps = new Map<string, string>();
  let seen = overall();
  let turn: string[] = [];
  let failing = false;

  function slotsChanged(): boolean {
    if (turn.length === 0) turn = [...STANDING, ...backend.ids('saveData')];
    const changed = turn.splice(-SLOTS_A_POLL).filter((id) => {
      const [before, now] = [stamps.get(id), stamp(backend.slot(id, 'saveData').at('v'))];
      stamps.set(id, now);
      return before !== undefined && before !== now;
    });
    return changed.length > 0;
  }

  function poll(): void {
    try {
      const [inSlots, before] = [slotsChanged(), seen];
      seen = overall();
      failing = false;
      if (inSlots || seen !== before) onChange();
    } catch (error) {
      if (!failing) onError(error);
      failing = true;
    }
  }

  slotsChanged();
  const timer = setInterval(poll, INTERVAL);
  return () => clearInterval(timer);
}
